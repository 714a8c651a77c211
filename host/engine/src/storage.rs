//! Where repositories, conversations and traces are kept.

use anyhow::Result;
use inquest_store::Store;
use serde::Deserialize;

/// The `[storage]` table of the config file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Table {}

pub struct Settings {}

impl Table {
    pub(crate) fn resolve(self) -> Result<Settings> {
        Ok(Settings {})
    }
}

pub(crate) async fn open(settings: &crate::Settings) -> Result<Store> {
    Ok(Store::open(&settings.home.join("inquest.db")).await?)
}
