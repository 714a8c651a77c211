//! Opens the database, and settles what this host is called in it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use inquest_corpus::Fault;
use inquest_store::{Address, Store};

use crate::settings::Settings;

/// Cheap to clone.
#[derive(Clone)]
pub(crate) struct Database {
    pub store: Store,
    /// What this host's folders are registered under. An SQLite file has one host.
    pub host: String,
}

impl Database {
    pub async fn open(settings: &Settings) -> Result<Self> {
        let Some(address) = &settings.storage.postgres else {
            let store = Store::open(Address::sqlite(&settings.home.join("inquest.db"))?).await?;
            return Ok(Self { store, host: "local".to_owned() });
        };
        let file = settings.home.join("host-name");
        let host = match &settings.storage.host_name {
            Some(chosen) => chosen.clone(),
            None => lasting_name(&file).with_context(|| {
                format!("cannot keep this host's name in {}; set INQUEST_HOST_NAME", file.display())
            })?,
        };
        Ok(Self { store: Store::open(address.clone()).await?, host })
    }

    /// Which database is in use, or why it cannot be used now.
    pub async fn describe(&self) -> Result<String> {
        self.store.check().await.map_err(store_error)?;
        let address = self.store.address();
        Ok(if address.is_postgres() {
            format!("{address}, as host {}", self.host)
        } else {
            address.to_string()
        })
    }
}

/// Tells a caller to try again if the database is out of reach.
pub(crate) fn store_error(error: inquest_store::Error) -> anyhow::Error {
    if error.is_outage() { Fault::unavailable(error.to_string()).into() } else { error.into() }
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
