//! Where repositories, conversations and traces are kept, and the settings of the work on them.

mod clones;
mod register;

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use inquest_store::{Address, Store};
use serde::Deserialize;

pub use inquest_store::Conversation;

use crate::settings::{parsed, variable};
use crate::{Engine, Fault};

/// The `[storage]` table of the config file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Table {
    url: Option<String>,
    host_name: Option<String>,
    trace_days: Option<u32>,
    refresh_seconds: Option<u32>,
    clone_seconds: Option<u32>,
    clone_megabytes: Option<u32>,
    queued_jobs: Option<u32>,
}

pub struct Settings {
    /// `None` for SQLite.
    postgres: Option<Address>,
    /// Unless it was chosen, opening the database settles it.
    host_name: OnceLock<String>,
    /// `None` keeps traces for good.
    pub(crate) keep_traces: Option<Duration>,
    /// `None` refreshes only on request.
    pub(crate) refresh_every: Option<Duration>,
    pub(crate) clone_time: Duration,
    pub(crate) clone_megabytes: u32,
    pub(crate) queued_jobs: u32,
}

impl Table {
    pub(crate) fn resolve(self) -> Result<Settings> {
        let limit = |key: &str, configured: Option<u32>, default: u32| {
            let name = format!("INQUEST_{}", key.to_uppercase());
            let limit = parsed(&name)?.or(configured).unwrap_or(default);
            ensure!(limit > 0, "{name}, or `{key}` under [storage], cannot be 0; give 1 or more");
            Ok(limit)
        };
        let unless_zero = |seconds: u64| (seconds > 0).then(|| Duration::from_secs(seconds));
        let trace_days = parsed("INQUEST_TRACE_DAYS")?.or(self.trace_days).unwrap_or(0);
        let refresh_seconds = parsed("INQUEST_REFRESH_SECONDS")?.or(self.refresh_seconds).unwrap_or(900);
        let host_name = variable("INQUEST_HOST_NAME").or(self.host_name).filter(|name| !name.is_empty());
        Ok(Settings {
            postgres: variable("INQUEST_DB_URL")
                .or(self.url)
                .map(|url| Address::postgres(&url))
                .transpose()?,
            host_name: host_name.map(OnceLock::from).unwrap_or_default(),
            keep_traces: unless_zero(u64::from(trace_days) * 24 * 3_600),
            refresh_every: unless_zero(refresh_seconds.into()),
            clone_time: Duration::from_secs(limit("clone_seconds", self.clone_seconds, 900)?.into()),
            clone_megabytes: limit("clone_megabytes", self.clone_megabytes, 2_000)?,
            queued_jobs: limit("queued_jobs", self.queued_jobs, 32)?,
        })
    }
}

pub(crate) async fn open(settings: &crate::Settings) -> Result<Store> {
    let Settings { postgres, host_name, .. } = &settings.storage;
    let Some(address) = postgres else {
        return Ok(Store::open(Address::sqlite(&settings.home.join("inquest.db"))?).await?);
    };
    if host_name.get().is_none() {
        let file = settings.home.join("host-name");
        let name = lasting_name(&file).with_context(|| {
            format!("cannot keep this host's name in {}; set INQUEST_HOST_NAME", file.display())
        })?;
        host_name.get_or_init(|| name);
    }
    Ok(Store::open(address.clone()).await?)
}

/// Made once for each home, since a machine's name may change, and it may have several homes.
fn lasting_name(file: &Path) -> Result<String> {
    if !file.exists() {
        let machine = std::fs::read_to_string("/etc/hostname").unwrap_or_default();
        let id = uuid::Uuid::new_v4().to_string();
        let draft = file.with_extension(&id);
        std::fs::write(&draft, format!("{}-{id:.8}\n", machine.split_whitespace().next().unwrap_or("host")))?;
        // Unlike a rename, this keeps the name that another process has just made.
        let linked = std::fs::hard_link(&draft, file);
        std::fs::remove_file(&draft)?;
        linked.or_else(|error| if file.exists() { Ok(()) } else { Err(error) })?;
    }
    let name = std::fs::read_to_string(file)?.trim().to_owned();
    ensure!(!name.is_empty(), "it is empty");
    Ok(name)
}

/// Tells a caller to try again if the database is out of reach.
pub(crate) fn fault(error: inquest_store::Error) -> anyhow::Error {
    if error.is_outage() { Fault::Unavailable(error.to_string()).into() } else { error.into() }
}

impl Engine {
    /// Which database is in use, or why it cannot be used now.
    pub async fn check_storage(&self) -> Result<String> {
        self.0.store.check().await.map_err(fault)?;
        let address = self.0.store.address();
        Ok(if address.is_postgres() {
            format!("{address}, as host {}", self.host())
        } else {
            address.to_string()
        })
    }

    /// What this host's folders are registered under. An SQLite file has one host.
    pub(crate) fn host(&self) -> &str {
        let Settings { postgres, host_name, .. } = &self.settings().storage;
        postgres.as_ref().and(host_name.get()).map_or("local", String::as_str)
    }
}
