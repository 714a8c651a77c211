//! Sends each file to the chunker that the user's config file names for it, or to the built-in one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use inquest_index::{Chunker, PathPatterns, check_outline};
use inquest_pipeline::chunking::{Outline, SourceFile};
use inquest_runtime::{PluginFile, Runtime};
use serde::Deserialize;

use crate::jobs::held;

/// A component chooses its own error, which could be as large as its memory.
const LONGEST_REASON: usize = 300;

/// One `[[chunker]]` of `config.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    /// Relative to the config file.
    component: PathBuf,
    sha256: Option<String>,
    files: Vec<String>,
}

struct Plugin {
    name: String,
    file: PluginFile,
    files: PathPatterns,
    /// Each path that it could not cut, and why.
    failures: Mutex<Vec<(String, String)>>,
}

/// The chunkers of one refresh. They are read at once, and compiled only if a file has changed.
pub(crate) struct Chunkers {
    plugins: Vec<Arc<Plugin>>,
    /// Changes whenever a file would be cut by other code.
    pub id: String,
}

impl Chunkers {
    pub fn read(tables: &[Table], config_dir: &Path) -> Result<Self> {
        let mut chunkers = Self { plugins: Vec::new(), id: inquest_runtime::chunker_id().to_owned() };
        for table in tables {
            let name = table.component.display().to_string();
            let plugin = table
                .read(name.clone(), config_dir)
                .with_context(|| format!("{}, chunker `{name}`", config_dir.join("config.toml").display()))?;
            chunkers.id += &format!(" {} {:?}", plugin.file.sha256(), table.files);
            chunkers.plugins.push(Arc::new(plugin));
        }
        Ok(chunkers)
    }

    /// A chunker for one thread.
    pub fn start(&self, runtime: &Runtime) -> Result<Box<dyn Chunker>> {
        let start = |plugin: &Arc<Plugin>| Ok((plugin.clone(), runtime.plugin_chunker(&plugin.file)?));
        let plugins = self.plugins.iter().map(start).collect::<Result<_>>()?;
        Ok(Box::new(Routed { plugins, built_in: runtime.chunker()? }))
    }

    /// What the user should be told of plugins that failed.
    pub fn notes(&self) -> Vec<String> {
        let note = |plugin: &Arc<Plugin>| {
            let mut failures = held(&plugin.failures);
            failures.sort();
            let (path, reason) = failures.first()?;
            let others =
                if failures.len() > 1 { format!(" and {} more", failures.len() - 1) } else { String::new() };
            Some(format!(
                "the built-in chunker stood in for {}, which failed on {path}{others}: {reason}",
                plugin.name
            ))
        };
        self.plugins.iter().filter_map(note).collect()
    }
}

impl Table {
    fn read(&self, name: String, config_dir: &Path) -> Result<Plugin> {
        ensure!(!self.files.is_empty(), "`files` is empty; list what it is for, such as [\"*.sql\"]");
        let file = PluginFile::read(&config_dir.join(&self.component))?;
        ensure!(
            file.matches(self.sha256.as_deref()),
            "it has the SHA-256 digest {}, not the one that is pinned; update `sha256` if you trust it",
            file.sha256()
        );
        Ok(Plugin { name, file, files: PathPatterns::new(&self.files)?, failures: Mutex::default() })
    }
}

struct Routed {
    plugins: Vec<(Arc<Plugin>, inquest_runtime::Chunker)>,
    built_in: inquest_runtime::Chunker,
}

impl Chunker for Routed {
    fn split(&mut self, file: &SourceFile) -> Result<Outline, String> {
        if let Some((plugin, chunker)) =
            self.plugins.iter_mut().find(|(plugin, _)| plugin.files.keeps(&file.path))
        {
            match chunker
                .split(file)
                .and_then(|outline| check_outline(&file.text, &outline).map(|()| outline))
            {
                Ok(outline) => return Ok(outline),
                Err(reason) => {
                    let reason = reason[..reason.floor_char_boundary(LONGEST_REASON)].to_owned();
                    held(&plugin.failures).push((file.path.clone(), reason));
                }
            }
        }
        self.built_in.split(file)
    }
}
