//! Runs the chunker over many files, replacing its instance when one of them traps it.

use inquest_contract::chunking::{Outline, SourceFile};
use wasmtime::component::{Component, Linker};
use wasmtime::{Store, UpdateDeadline};

use crate::bindings::Mirror;
use crate::bindings::chunker::{self, ChunkerPre};
use crate::{Error, Interfaces, limits};

/// For one file. The largest that the index takes parses in about a second and 60 MB.
const CPU_MS: u32 = 10_000;
const MEMORY_MB: u32 = 512;

/// Its linker is empty, so it can reach nothing at all.
pub struct Chunker {
    prepared: ChunkerPre<limits::Memory>,
    instance: Option<(Store<limits::Memory>, chunker::Chunker)>,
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

    pub fn split(&mut self, file: &SourceFile) -> Result<Outline, String> {
        self.call(file).map_err(|error| limits::explain(&error, None))?
    }

    fn call(&mut self, file: &SourceFile) -> wasmtime::Result<Result<Outline, String>> {
        // Taken, and put back only after a clean return: a trapped instance cannot be entered again.
        let (mut store, instance) = self.instance.take().map_or_else(|| self.instantiate(), Ok)?;
        limits::allow_cpu(&mut store, CPU_MS, UpdateDeadline::Continue);
        let outcome = instance.inquest_plugin_chunking().call_split(&mut store, &file.clone().mirror())?;
        self.instance = Some((store, instance));
        Ok(outcome.mirror())
    }

    fn instantiate(&self) -> wasmtime::Result<(Store<limits::Memory>, chunker::Chunker)> {
        let mut store = Store::new(self.prepared.engine(), limits::Memory::new(MEMORY_MB));
        store.limiter(|memory| memory);
        limits::allow_cpu(&mut store, CPU_MS, UpdateDeadline::Continue);
        let instance = self.prepared.instantiate(&mut store)?;
        Ok((store, instance))
    }
}
