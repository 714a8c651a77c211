//! All that a running agent can reach: its stage's gate, its log, and a WASI with nothing in it.

use inquest_contract::types::LogLevel;
use inquest_pipeline::Broker;
use inquest_pipeline::capability::Gate;
use wasmtime::Engine;
use wasmtime::component::{HasSelf, Linker, ResourceTable};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use crate::bindings::Mirror;
use crate::bindings::plugin::Plugin;
use crate::bindings::plugin::inquest::plugin::{log, types};
use crate::limits;
use crate::printed::Printed;

const MOST_WASI_RESOURCES: usize = 1_000;

/// What a running agent's store holds.
pub(crate) struct State {
    pub gate: Gate,
    pub memory: limits::Memory,
    wasi: WasiCtx,
    table: ResourceTable,
    stdout: Printed,
    stderr: Printed,
    /// The last line that it logged, if that was an error. A flood of lines cannot push it out.
    pub last_words: Option<String>,
}

pub(crate) fn linker(engine: &Engine) -> wasmtime::Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
    Ok(linker)
}

impl State {
    pub fn new(gate: Gate, memory_mb: u32) -> Self {
        let stdout = Printed::default();
        let stderr = Printed::default();
        // No files, environment, arguments, input or network: a wasip2 guest loads, and reaches nothing.
        let wasi = WasiCtx::builder()
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .max_random_size(Broker::MOST_RANDOM_BYTES)
            .stdout(stdout.clone())
            .stderr(stderr.clone())
            .build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(MOST_WASI_RESOURCES);
        Self { gate, memory: limits::Memory::new(memory_mb), wasi, table, stdout, stderr, last_words: None }
    }

    /// Moves what the guest has printed into its log.
    pub fn log_printed(&mut self) {
        self.stdout.drain(LogLevel::Info, &mut self.gate.broker);
        self.stderr.drain(LogLevel::Warn, &mut self.gate.broker);
    }
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl types::Host for State {}

impl log::Host for State {
    async fn write(&mut self, level: types::LogLevel, message: String) -> wasmtime::Result<()> {
        self.log_printed();
        self.gate.broker.log(level.mirror(), &message);
        self.last_words = matches!(level, types::LogLevel::Error).then_some(message);
        Ok(())
    }
}

// Every other function of a capability calls the gate. If the gate stops the stage, the guest traps.
include!(concat!(env!("OUT_DIR"), "/capabilities.rs"));
