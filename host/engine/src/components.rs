//! Loads agents and chunkers, and keeps them loaded until their files change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use anyhow::{Context, Result};
use inquest_pipeline::preset::Role;
use inquest_runtime::{Agent, Chunker, Guests, PluginFile, Runtime};

use crate::threads::locked;

/// A file's length and when it was written.
type FileVersion = (u64, SystemTime);

/// Loading a component for the first time compiles it, so call the methods where blocking is allowed.
pub struct Components {
    pub guests: &'static Guests,
    cache_dir: PathBuf,
    /// Made on first use, since a search of a current index runs no component.
    runtime: OnceLock<Runtime>,
    plugin_files: Mutex<HashMap<PathBuf, (FileVersion, Arc<PluginFile>)>>,
    /// By digest.
    agents: Mutex<HashMap<String, Agent>>,
}

impl Components {
    pub(crate) fn new(cache_dir: PathBuf, guests: &'static Guests) -> Self {
        Self {
            guests,
            cache_dir,
            runtime: OnceLock::new(),
            plugin_files: Mutex::default(),
            agents: Mutex::default(),
        }
    }

    pub fn runtime(&self) -> Result<&Runtime> {
        if let Some(runtime) = self.runtime.get() {
            return Ok(runtime);
        }
        let started = Runtime::new(self.cache_dir.clone())?;
        Ok(self.runtime.get_or_init(|| started))
    }

    pub(crate) fn built_in_chunker(&self, language: &str) -> Result<Chunker> {
        Ok(self.runtime()?.embedded_chunker(self.guests.chunker(language))?)
    }

    pub(crate) fn built_in_agent(&self, role: Role) -> Result<Agent> {
        let guest =
            self.guests.agent(role).with_context(|| format!("no {role} is built in; name a .wasm file"))?;
        self.agent(guest.digest, |runtime| runtime.embedded_agent(guest))
    }

    /// Refuses a file that does not have the digest `sha256`, if that is given.
    pub(crate) fn plugin_agent(&self, path: &Path, sha256: Option<&str>) -> Result<Agent> {
        let file = self.plugin_file(path)?;
        file.ensure_pinned(sha256)?;
        self.agent(file.sha256(), |runtime| runtime.agent(&file))
    }

    pub(crate) fn plugin_file(&self, path: &Path) -> Result<Arc<PluginFile>> {
        let version = path.metadata().and_then(|about| Ok((about.len(), about.modified()?))).ok();
        if let Some((known, file)) = locked(&self.plugin_files).get(path)
            && Some(*known) == version
        {
            return Ok(file.clone());
        }
        let file = Arc::new(PluginFile::read(path)?);
        if let Some(version) = version {
            let earlier = locked(&self.plugin_files).insert(path.to_owned(), (version, file.clone()));
            if let Some((_, earlier)) = earlier.filter(|(_, earlier)| earlier.sha256() != file.sha256()) {
                self.forget(&earlier);
            }
        }
        Ok(file)
    }

    fn forget(&self, replaced: &PluginFile) {
        locked(&self.agents).remove(replaced.sha256());
        if let Some(runtime) = self.runtime.get() {
            runtime.forget(replaced);
        }
    }

    fn agent(
        &self,
        digest: &str,
        load: impl FnOnce(&Runtime) -> Result<Agent, inquest_runtime::Error>,
    ) -> Result<Agent> {
        if let Some(agent) = locked(&self.agents).get(digest) {
            return Ok(agent.clone());
        }
        let agent = load(self.runtime()?)?;
        locked(&self.agents).insert(digest.to_owned(), agent.clone());
        Ok(agent)
    }
}
