//! Runs the chunker over many files, replacing its instance when one of them traps it.

use inquest_contract::chunking::{ChunkerError, Outline, SourceFile};
use inquest_pipeline::Stop;
use wasmtime::component::{Component, Linker};
use wasmtime::{Store, Trap, UpdateDeadline};

use crate::bindings::Mirror;
use crate::bindings::chunker::{self, ChunkerPre};
use crate::error::Error;
use crate::limits;
use crate::plugin::Interfaces;

/// For one file. The largest that the index takes parses in about a second and 60 MB.
const CPU_MS: u32 = 10_000;
const MEMORY_MB: u32 = 512;

/// Its linker is empty, so it can reach nothing at all.
pub struct Chunker {
    prepared: ChunkerPre<limits::Memory>,
    instance: Option<Instance>,
}

struct Instance {
    store: Store<limits::Memory>,
    exports: chunker::Chunker,
}

impl Chunker {
    pub(crate) fn new(name: &str, component: &Component) -> Result<Self, Error> {
        let prepared = Linker::new(component.engine()).instantiate_pre(component).and_then(ChunkerPre::new);
        let prepared = prepared.map_err(|cause| Error::WrongInterface {
            name: name.to_owned(),
            advice: Interfaces::of(component).advice("chunking", &cause),
        })?;
        Ok(Self { prepared, instance: None })
    }

    pub fn split(&mut self, file: &SourceFile) -> Result<Outline, ChunkerError> {
        // Taken, and put back only after a clean return: a trapped instance cannot be entered again.
        let Instance { mut store, exports } = self.instance.take().map_or_else(|| self.instantiate(), Ok)?;
        limits::allow_cpu(&mut store, CPU_MS, UpdateDeadline::Continue);
        let called = exports.inquest_plugin_chunking().call_split(&mut store, &file.clone().mirror());
        let outline: Result<Outline, String> = called.map_err(blame)?.mirror();
        self.instance = Some(Instance { store, exports });
        outline.map_err(ChunkerError::OnFile)
    }

    fn instantiate(&self) -> Result<Instance, ChunkerError> {
        let mut store = Store::new(self.prepared.engine(), limits::Memory::new(MEMORY_MB));
        store.limiter(|memory| memory);
        limits::allow_cpu(&mut store, CPU_MS, UpdateDeadline::Continue);
        let instance = match self.prepared.instance_pre().instantiate(&mut store) {
            Ok(instance) => instance,
            Err(error) if error.is::<Stop>() || error.is::<Trap>() => return Err(blame(error)),
            // The guest has done nothing yet, so the system refused its memory.
            Err(error) => return Err(ChunkerError::CannotRun(format!("{error:#}"))),
        };
        let exports = chunker::Chunker::new(&mut store, &instance).map_err(blame)?;
        Ok(Instance { store, exports })
    }
}

/// What goes wrong while the guest runs is its own doing, unless the system ran out of memory.
fn blame(error: wasmtime::Error) -> ChunkerError {
    let reason = limits::explain(&error, None);
    if error.is::<limits::OutOfMemory>() {
        ChunkerError::CannotRun(reason)
    } else {
        ChunkerError::OnFile(reason)
    }
}
