//! Runs the chunker over many files, replacing its instance when one of them traps it.

use inquest_contract::chunking::{ChunkerError, Outline, SourceFile};
use inquest_contract::mapping::Facts;
use inquest_pipeline::Stop;
use wasmtime::component::{Component, InstancePre, Linker};
use wasmtime::{Store, Trap, UpdateDeadline};

use crate::bindings::Mirror;
use crate::bindings::chunker::exports::inquest::plugin::{chunking, mapping};
use crate::error::Error;
use crate::limits;
use crate::plugin::Interfaces;

/// For one file. The largest that the index takes parses in about a second and 60 MB.
const CPU_MS: u32 = 10_000;
const MEMORY_MB: u32 = 512;

/// Its linker is empty, so it can reach nothing at all.
pub struct Chunker {
    prepared: InstancePre<limits::Memory>,
    chunking: chunking::GuestIndices,
    /// A chunker need not export it, and one that was built against version 1.0 cannot.
    mapping: Option<mapping::GuestIndices>,
    instance: Option<Instance>,
}

struct Instance {
    store: Store<limits::Memory>,
    chunking: chunking::Guest,
    mapping: Option<mapping::Guest>,
}

impl Chunker {
    pub(crate) fn new(name: &str, component: &Component) -> Result<Self, Error> {
        let wrong_interface = |cause| Error::WrongInterface {
            name: name.to_owned(),
            advice: Interfaces::of(component).advice("chunking", &cause),
        };
        let prepared = Linker::new(component.engine()).instantiate_pre(component).map_err(wrong_interface)?;
        Ok(Self {
            chunking: chunking::GuestIndices::new(&prepared).map_err(wrong_interface)?,
            mapping: mapping::GuestIndices::new(&prepared).ok(),
            prepared,
            instance: None,
        })
    }

    /// The facts are empty if the chunker reports none.
    pub fn describe(&mut self, file: &SourceFile) -> Result<(Outline, Facts), ChunkerError> {
        // Taken, and put back only after a clean return: a trapped instance cannot be entered again.
        let mut instance = self.instance.take().map_or_else(|| self.instantiate(), Ok)?;
        limits::allow_cpu(&mut instance.store, CPU_MS, UpdateDeadline::Continue);
        let file = file.clone().mirror();
        let described = match &instance.mapping {
            Some(mapping) => mapping
                .call_describe(&mut instance.store, &file)
                .map_err(blame)?
                .map(|(outline, facts)| (outline.mirror(), facts.mirror())),
            None => (instance.chunking.call_split(&mut instance.store, &file).map_err(blame)?)
                .map(|outline| (outline.mirror(), Facts::default())),
        };
        self.instance = Some(instance);
        described.map_err(ChunkerError::OnFile)
    }

    fn instantiate(&self) -> Result<Instance, ChunkerError> {
        let mut store = Store::new(self.prepared.engine(), limits::Memory::new(MEMORY_MB));
        store.limiter(|memory| memory);
        limits::allow_cpu(&mut store, CPU_MS, UpdateDeadline::Continue);
        let instance = match self.prepared.instantiate(&mut store) {
            Ok(instance) => instance,
            Err(error) if error.is::<Stop>() || error.is::<Trap>() => return Err(blame(error)),
            // The guest has done nothing yet, so the system refused its memory.
            Err(error) => return Err(ChunkerError::CannotRun(format!("{error:#}"))),
        };
        let chunking = self.chunking.load(&mut store, &instance).map_err(blame)?;
        let mapping = self.mapping.as_ref().map(|mapping| mapping.load(&mut store, &instance));
        Ok(Instance { chunking, mapping: mapping.transpose().map_err(blame)?, store })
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
