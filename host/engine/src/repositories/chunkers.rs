//! Sends each file to the chunker that the user's config file names for it, or to the built-in one.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use inquest_index::{Chunker, PathPatterns, check_outline};
use inquest_pipeline::chunking::{ChunkerError, Outline, SourceFile};
use inquest_runtime::PluginFile;

use crate::components::Components;
use crate::settings::{ChunkerTable, Settings};
use crate::threads::locked;

/// A component chooses its own error, which could be as large as its memory.
const LONGEST_REASON: usize = 300;

/// Where each refresh gets its chunkers, so that it notices a plugin that has been rebuilt.
#[derive(Clone)]
pub(crate) struct ChunkerSource {
    pub settings: Arc<Settings>,
    pub components: Arc<Components>,
}

/// The chunkers of one refresh. They are compiled only if a file has changed.
pub(crate) struct Chunkers {
    /// Changes whenever a file would be cut by other code.
    pub id: String,
    plugins: Vec<Arc<Plugin>>,
    components: Arc<Components>,
}

struct Plugin {
    name: String,
    file: Arc<PluginFile>,
    files: PathPatterns,
    /// Each path that it could not cut, and why.
    failures: Mutex<Vec<(String, String)>>,
}

impl ChunkerSource {
    pub fn read(&self) -> Result<Chunkers> {
        let mut id = self.components.guests.chunker.digest.to_owned();
        let mut plugins = Vec::new();
        for table in &self.settings.chunkers {
            let plugin = self.read_plugin(table).with_context(|| {
                let config = self.settings.config_dir.join("config.toml");
                format!("{}, chunker `{}`", config.display(), table.component.display())
            })?;
            id += &format!(" {} {:?}", plugin.file.sha256(), table.files);
            plugins.push(Arc::new(plugin));
        }
        Ok(Chunkers { id, plugins, components: self.components.clone() })
    }

    fn read_plugin(&self, table: &ChunkerTable) -> Result<Plugin> {
        ensure!(!table.files.is_empty(), "`files` is empty; list what it is for, such as [\"*.sql\"]");
        let file = self.components.plugin_file(&self.settings.config_dir.join(&table.component))?;
        ensure!(
            file.matches(table.sha256.as_deref()),
            "it has the SHA-256 digest {}, not the one that is pinned; update `sha256` if you trust it",
            file.sha256()
        );
        Ok(Plugin {
            name: table.component.display().to_string(),
            file,
            files: PathPatterns::new(&table.files)?,
            failures: Mutex::default(),
        })
    }
}

impl Chunkers {
    /// A chunker for one thread.
    pub fn start(&self) -> Result<Box<dyn Chunker>> {
        let mut plugins = Vec::new();
        for plugin in &self.plugins {
            plugins.push((plugin.clone(), self.components.runtime()?.plugin_chunker(&plugin.file)?));
        }
        Ok(Box::new(Router { plugins, built_in: self.components.built_in_chunker()? }))
    }

    /// What the user should be told of plugins that failed.
    pub fn notes(&self) -> Vec<String> {
        self.plugins.iter().filter_map(|plugin| plugin.note()).collect()
    }
}

impl Plugin {
    fn note(&self) -> Option<String> {
        let failures = locked(&self.failures);
        let (path, reason) = failures.iter().min()?;
        let others =
            if failures.len() > 1 { format!(" and {} more", failures.len() - 1) } else { String::new() };
        Some(format!(
            "the built-in chunker stood in for {}, which failed on {path}{others}: {reason}",
            self.name
        ))
    }
}

struct Router {
    plugins: Vec<(Arc<Plugin>, inquest_runtime::Chunker)>,
    built_in: inquest_runtime::Chunker,
}

impl Chunker for Router {
    fn split(&mut self, file: &SourceFile) -> Result<Outline, ChunkerError> {
        let chosen = self.plugins.iter_mut().find(|(plugin, _)| plugin.files.keeps(&file.path));
        let Some((plugin, chunker)) = chosen else { return self.built_in.split(file) };
        let checked = chunker.split(file).and_then(|outline| {
            check_outline(&file.text, &outline).map_err(ChunkerError::OnFile)?;
            Ok(outline)
        });
        let Err(ChunkerError::OnFile(mut reason)) = checked else { return checked };
        reason.truncate(reason.floor_char_boundary(LONGEST_REASON));
        locked(&plugin.failures).push((file.path.clone(), reason));
        self.built_in.split(file)
    }
}
