//! The settings of the database, and of a server's work on repositories.

use std::time::Duration;

use anyhow::{Result, ensure};
use inquest_store::Address;
use serde::Deserialize;

use super::variables::{parsed, variable};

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

pub(crate) struct Settings {
    /// `None` for SQLite.
    pub(crate) postgres: Option<Address>,
    /// `None` unless the user chose one.
    pub(crate) host_name: Option<String>,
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
            host_name,
            keep_traces: unless_zero(u64::from(trace_days) * 24 * 3_600),
            refresh_every: unless_zero(refresh_seconds.into()),
            clone_time: Duration::from_secs(limit("clone_seconds", self.clone_seconds, 900)?.into()),
            clone_megabytes: limit("clone_megabytes", self.clone_megabytes, 2_000)?,
            queued_jobs: limit("queued_jobs", self.queued_jobs, 32)?,
        })
    }
}
