//! The code graph, for front ends and agents.

use anyhow::Result;
use serde::Deserialize;

/// The `[graph]` table of the config file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Table {}

pub struct Settings {}

impl Table {
    pub(crate) fn resolve(self, _config_dir: &std::path::Path) -> Result<Settings> {
        Ok(Settings {})
    }
}

/// What an engine keeps between calls.
#[derive(Default)]
pub(crate) struct State {}
