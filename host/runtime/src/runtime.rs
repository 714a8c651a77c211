//! Compiles components once, to run them any number of times.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use wasmtime::component::{Component, Linker};
use wasmtime::{Config, Engine};

use crate::agent::Agent;
use crate::chunker::Chunker;
use crate::embedded::Embedded;
use crate::error::Error;
use crate::plugin::{Interfaces, PluginFile};
use crate::state::{self, State};
use crate::{cache, limits};

/// Locked while its component is compiled, so that threads which want it compile it once.
type Compiled = Arc<Mutex<Option<Component>>>;

pub struct Runtime {
    engine: Engine,
    linker: Linker<State>,
    cache_dir: PathBuf,
    /// By digest.
    compiled: Mutex<HashMap<String, Compiled>>,
}

impl Runtime {
    /// Compiled components are kept in `cache_dir`, if it can be written.
    pub fn new(cache_dir: PathBuf) -> Result<Self, Error> {
        let mut config = Config::new();
        config.epoch_interruption(true);
        // Nothing unwinds through guest frames, and registering them takes most of a cached load. Windows needs them.
        config.native_unwind_info(cfg!(windows)).generate_address_map(false);
        limits::fit_address_space(&mut config);
        let engine = Engine::new(&config).map_err(Error::Start)?;
        limits::start_clock(&engine).map_err(|error| Error::Start(error.into()))?;
        let linker = state::linker(&engine).map_err(Error::Start)?;
        Ok(Self { engine, linker, cache_dir, compiled: Mutex::default() })
    }

    pub fn embedded_agent(&self, guest: &Embedded) -> Result<Agent, Error> {
        Agent::new(&self.linker, guest.name, &self.embedded(guest)?)
    }

    pub fn agent(&self, file: &PluginFile) -> Result<Agent, Error> {
        Agent::new(&self.linker, &file.name, &self.plugin(file)?)
    }

    pub fn interfaces(&self, file: &PluginFile) -> Result<Interfaces, Error> {
        Ok(Interfaces::of(&self.plugin(file)?))
    }

    /// A chunker for one thread.
    pub fn embedded_chunker(&self, guest: &Embedded) -> Result<Chunker, Error> {
        Chunker::new(guest.name, &self.embedded(guest)?)
    }

    /// The same, from a plugin.
    pub fn plugin_chunker(&self, file: &PluginFile) -> Result<Chunker, Error> {
        Chunker::new(&file.name, &self.plugin(file)?)
    }

    /// Frees a plugin's code, once the agents that were made from it have been dropped.
    pub fn forget(&self, file: &PluginFile) {
        self.compiled.lock().unwrap_or_else(PoisonError::into_inner).remove(file.sha256());
    }

    fn plugin(&self, file: &PluginFile) -> Result<Component, Error> {
        self.compile(&file.name, file.sha256(), &|| file.bytes().to_vec())
    }

    fn embedded(&self, guest: &Embedded) -> Result<Component, Error> {
        self.compile(guest.name, guest.digest, &|| guest.bytes())
    }

    /// `bytes` is called only if the component is in neither this process nor the cache.
    fn compile(&self, name: &str, digest: &str, bytes: &dyn Fn() -> Vec<u8>) -> Result<Component, Error> {
        let entry = self.entry(digest);
        let mut compiled = entry.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(component) = &*compiled {
            return Ok(component.clone());
        }
        let bytes = || {
            tracing::debug!(component = name, "compiling");
            bytes()
        };
        let component = cache::load(&self.engine, &self.cache_dir, digest, &bytes).map_err(|error| {
            let cause = error.root_cause().to_string();
            Error::NotComponent {
                name: name.to_owned(),
                cause: cause.lines().next().unwrap_or_default().to_owned(),
            }
        })?;
        Ok(compiled.insert(component).clone())
    }

    fn entry(&self, digest: &str) -> Compiled {
        let mut all = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry(digest.to_owned()).or_default().clone()
    }
}
