//! The settings of the code graph's program.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use inquest_graph::Settings;
use inquest_pipeline::preset::GraphTable;
use serde::Deserialize;

use super::variables::variable;

/// The `[graph]` table of the config file, which has the same keys as a preset's.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Table(GraphTable);

impl Table {
    pub(crate) fn resolve(self, config_dir: &Path) -> Result<Settings> {
        let configured = overlay(Settings::default(), &self.0, config_dir)?;
        let from_variable = GraphTable { cli_path: variable("INQUEST_GRAPH_CLI"), ..GraphTable::default() };
        overlay(configured, &from_variable, Path::new("."))
    }
}

/// A `cli_path` with a `/` in it is relative to `folder`.
pub(crate) fn overlay(base: Settings, table: &GraphTable, folder: &Path) -> Result<Settings> {
    let cli_path = match &table.cli_path {
        Some(path) if path.contains('/') => {
            std::path::absolute(folder.join(path)).context("cannot use `cli_path`")?
        }
        Some(name) => name.into(),
        None => base.cli_path,
    };
    let duration = |milliseconds: std::num::NonZeroU32| Duration::from_millis(milliseconds.get().into());
    Ok(Settings {
        cli_path,
        project: table.project.clone().or(base.project),
        timeout: table.timeout_ms.map_or(base.timeout, duration),
        index_timeout: table.index_timeout_ms.map_or(base.index_timeout, duration),
        max_chars: table.max_chars.map_or(base.max_chars, |most| most.get() as usize),
    })
}
