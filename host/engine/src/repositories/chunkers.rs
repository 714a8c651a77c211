//! Sends each file to the chunker that the user's config file names for it, or to the built-in one.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use inquest_index::{Chunker, PackIds, PathPatterns, check_outline};
use inquest_pipeline::chunking::{ChunkerError, Outline, SourceFile};
use inquest_pipeline::mapping::Facts;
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
    /// Changes whenever any file may be cut by other code.
    pub id: String,
    pub pack_ids: PackIds,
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
        let guests = self.components.guests;
        let mut id = guests.common_pack.digest.to_owned();
        let languages = guests.packs.iter().flat_map(|pack| pack.languages);
        let pack_ids =
            languages.map(|&name| (name.to_owned(), guests.chunker(name).digest.to_owned())).collect();
        let mut plugins = Vec::new();
        for table in &self.settings.chunkers {
            let plugin = self.read_plugin(table).with_context(|| {
                let config = self.settings.config_dir.join("config.toml");
                format!("{}, chunker `{}`", config.display(), table.component.display())
            })?;
            id += &format!(" {} {:?}", plugin.file.sha256(), table.files);
            plugins.push(Arc::new(plugin));
        }
        Ok(Chunkers { id, pack_ids, plugins, components: self.components.clone() })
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
        Ok(Box::new(Router { plugins, components: self.components.clone(), packs: HashMap::new() }))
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
    components: Arc<Components>,
    /// By name. Each is compiled when a file first needs it.
    packs: HashMap<&'static str, inquest_runtime::Chunker>,
}

impl Router {
    fn built_in(&mut self, file: &SourceFile) -> Result<(Outline, Facts), ChunkerError> {
        let pack = match self.packs.entry(self.components.guests.chunker(&file.language).name) {
            Entry::Occupied(pack) => pack.into_mut(),
            Entry::Vacant(place) => {
                let started = self.components.built_in_chunker(&file.language);
                place.insert(started.map_err(|error| ChunkerError::CannotRun(format!("{error:#}")))?)
            }
        };
        pack.describe(file)
    }
}

impl Chunker for Router {
    fn describe(&mut self, file: &SourceFile) -> Result<(Outline, Facts), ChunkerError> {
        let chosen = self.plugins.iter_mut().find(|(plugin, _)| plugin.files.keeps(&file.path));
        let Some((plugin, chunker)) = chosen else { return self.built_in(file) };
        let checked = chunker.describe(file).and_then(|(outline, facts)| {
            check_outline(&file.text, &outline).map_err(ChunkerError::OnFile)?;
            Ok((outline, facts))
        });
        let Err(ChunkerError::OnFile(mut reason)) = checked else { return checked };
        reason.truncate(reason.floor_char_boundary(LONGEST_REASON));
        locked(&plugin.failures).push((file.path.clone(), reason));
        self.built_in(file)
    }
}
