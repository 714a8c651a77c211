//! Runs an agent for one stage, in a store of its own.

use std::sync::Arc;
use std::time::Duration;

use inquest_contract::types::{Contribution, LogLevel};
use inquest_pipeline::capability::{Gate, Services};
use inquest_pipeline::{Broker, Stop, Task};
use wasmtime::component::{Component, HasSelf, Linker, ResourceTable};
use wasmtime::{Engine, Store, UpdateDeadline};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use crate::bindings::Mirror;
use crate::bindings::plugin::{Plugin, PluginPre};
use crate::plugin::other_contract;
use crate::printed::Printed;
use crate::{Error, Interfaces, limits};

/// The most that a guest can hand the host in one call, whatever its stage's limits.
const MOST_BYTES_PER_CALL: usize = 16 << 20;
const MOST_WASI_RESOURCES: usize = 1_000;

/// All that a running agent's store holds.
pub(crate) struct State {
    pub gate: Gate,
    memory: limits::Memory,
    wasi: WasiCtx,
    table: ResourceTable,
    stdout: Printed,
    stderr: Printed,
    /// The last line that it logged, if that was an error. A flood of lines cannot push it out.
    pub last_words: Option<String>,
}

impl State {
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

pub(crate) fn linker(engine: &Engine) -> wasmtime::Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    Plugin::add_to_linker::<_, HasSelf<_>>(&mut linker, |state| state)?;
    Ok(linker)
}

/// A component that is known to be an agent.
#[derive(Clone)]
pub struct Agent(PluginPre<State>);

impl Agent {
    pub(crate) fn new(linker: &Linker<State>, name: &str, component: &Component) -> Result<Self, Error> {
        let prepared = linker.instantiate_pre(component).and_then(PluginPre::new);
        prepared.map(Self).map_err(|cause| Error::WrongInterface {
            name: name.to_owned(),
            advice: Interfaces::of(component).advice("agent", &cause),
        })
    }

    /// Gives the broker back whatever happens. Dropping the future stops the guest.
    pub async fn run(
        &self,
        task: &Task,
        broker: Broker,
        services: Arc<dyn Services>,
    ) -> (Result<Contribution, String>, Broker) {
        let allowed = task.stage.limits;
        let (stdout, stderr) = (Printed::default(), Printed::default());
        // No files, environment, arguments, input or network: a wasip2 guest loads, and reaches nothing.
        let mut wasi = WasiCtx::builder();
        wasi.allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .max_random_size(Broker::MOST_RANDOM_BYTES);
        let wasi = wasi.stdout(stdout.clone()).stderr(stderr.clone()).build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(MOST_WASI_RESOURCES);
        let state = State {
            gate: Gate { broker, services },
            memory: limits::Memory::new(allowed.memory_mb),
            wasi,
            table,
            stdout,
            stderr,
            last_words: None,
        };
        let mut store = Store::new(self.0.engine(), state);
        store.limiter(|state| &mut state.memory);
        store.set_hostcall_fuel(MOST_BYTES_PER_CALL);
        limits::allow_cpu(&mut store, allowed.cpu_ms, UpdateDeadline::Yield);

        let call = async {
            let instance = self.0.instance_pre().instantiate_async(&mut store).await?;
            // wasmtime compares the types of an export only once there is an instance.
            match Plugin::new(&mut store, &instance) {
                Ok(agent) => {
                    agent.inquest_plugin_agent().call_run(&mut store, &task.case.clone().mirror()).await
                }
                Err(cause) => Ok(Err(other_contract(&cause))),
            }
        };
        let ended = tokio::time::timeout(Duration::from_secs(allowed.seconds.into()), call).await;
        store.data_mut().log_printed();
        let State { gate, last_words, .. } = store.into_data();
        let outcome = match ended {
            Ok(Ok(outcome)) => outcome.mirror(),
            Ok(Err(error)) => Err(limits::explain(&error, last_words.as_deref())),
            Err(_) => Err(Stop::Time(allowed.seconds).to_string()),
        };
        (outcome, gate.broker)
    }
}
