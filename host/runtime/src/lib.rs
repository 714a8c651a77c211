//! Runs components under wasmtime, within their grants and limits.

mod agent;
mod bindings;
mod cache;
mod capability;
mod chunker;
mod limits;
mod plugin;
mod printed;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use inquest_guests::Guest;
use inquest_pipeline::preset::Role;
use wasmtime::component::{Component, Linker};
use wasmtime::{Config, Engine};

use plugin::VERSION;

pub use agent::Agent;
pub use chunker::Chunker;
pub use plugin::{Interfaces, PluginFile};

/// Changes whenever the built-in chunker does.
pub fn chunker_id() -> &'static str {
    inquest_guests::CHUNKER.digest
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot start the WebAssembly runtime: {0:#}")]
    Start(wasmtime::Error),
    #[error("cannot read {path}: {cause}; a component's path is relative to the file that names it")]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error(
        "{path} has the SHA-256 digest {actual}, not the one that the preset pins; update `sha256` if you trust it"
    )]
    WrongDigest { path: PathBuf, actual: String },
    #[error("{name} is not a WebAssembly component ({cause}); build it against the `plugin` world in wit/")]
    NotComponent { name: String, cause: String },
    #[error(
        "{name} is a core WebAssembly module, not a component; link it with wasm-component-ld, as the \
         .cargo/config.toml of `inquest plugin new` does, or build it for wasm32-wasip2"
    )]
    CoreModule { name: String },
    #[error("{name} does not fit inquest:plugin@{VERSION}: {advice}")]
    WrongInterface { name: String, advice: String },
    #[error("no {0} is built in; name a .wasm file")]
    NotBuiltIn(Role),
}

/// Compiles components once and runs them any number of times.
pub struct Runtime {
    engine: Engine,
    linker: Linker<agent::State>,
    cache_dir: PathBuf,
    /// By digest. Held while compiling, so that threads which want one component compile it once.
    compiled: Mutex<HashMap<String, Component>>,
}

impl Runtime {
    /// Compiled components are kept in `cache_dir`, if it can be written.
    pub fn new(cache_dir: PathBuf) -> Result<Self, Error> {
        let mut config = Config::new();
        config.epoch_interruption(true);
        // Nothing unwinds through guest frames, and registering them takes most of a cached load.
        config.native_unwind_info(false).generate_address_map(false);
        let engine = Engine::new(&config).map_err(Error::Start)?;
        limits::start_clock(&engine).map_err(|error| Error::Start(error.into()))?;
        let linker = agent::linker(&engine).map_err(Error::Start)?;
        Ok(Self { engine, linker, cache_dir, compiled: Mutex::default() })
    }

    pub fn built_in_agent(&self, role: Role) -> Result<Agent, Error> {
        let guest = inquest_guests::AGENTS.iter().find(|guest| guest.name == role.to_string());
        let guest = guest.ok_or(Error::NotBuiltIn(role))?;
        Agent::new(&self.linker, guest.name, &self.embedded(guest)?)
    }

    pub fn agent(&self, file: &PluginFile) -> Result<Agent, Error> {
        Agent::new(&self.linker, &file.name, &self.plugin(file)?)
    }

    pub fn interfaces(&self, file: &PluginFile) -> Result<Interfaces, Error> {
        Ok(Interfaces::of(&self.plugin(file)?))
    }

    /// A chunker for one thread.
    pub fn chunker(&self) -> Result<Chunker, Error> {
        Chunker::new("chunker", &self.embedded(&inquest_guests::CHUNKER)?)
    }

    /// The same, from a plugin.
    pub fn plugin_chunker(&self, file: &PluginFile) -> Result<Chunker, Error> {
        Chunker::new(&file.name, &self.plugin(file)?)
    }

    fn plugin(&self, file: &PluginFile) -> Result<Component, Error> {
        self.compile(&file.name, file.sha256(), file.bytes())
    }

    fn embedded(&self, guest: &Guest) -> Result<Component, Error> {
        self.compile(guest.name, guest.digest, guest.bytes)
    }

    fn compile(&self, name: &str, digest: &str, bytes: &[u8]) -> Result<Component, Error> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(component) = compiled.get(digest) {
            return Ok(component.clone());
        }
        let component = cache::load(&self.engine, &self.cache_dir, digest, bytes).map_err(|error| {
            let cause = error.root_cause().to_string();
            Error::NotComponent {
                name: name.to_owned(),
                cause: cause.lines().next().unwrap_or_default().to_owned(),
            }
        })?;
        compiled.insert(digest.to_owned(), component.clone());
        Ok(component)
    }
}
