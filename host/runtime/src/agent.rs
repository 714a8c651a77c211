//! Runs an agent for one stage, in a store of its own.

use std::sync::Arc;
use std::time::Duration;

use inquest_contract::types::{Contribution, LogLevel};
use inquest_pipeline::{Broker, Stop, Task};
use wasmtime::component::{Component, HasSelf, Linker, ResourceTable};
use wasmtime::{Engine, Store, UpdateDeadline};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use crate::bindings::Mirror;
use crate::bindings::plugin::{Plugin, PluginPre};
use crate::{Error, Services, limits};

/// The most that a guest can hand the host in one call, whatever its stage's limits.
const MOST_BYTES_PER_CALL: usize = 16 << 20;
const MOST_WASI_RESOURCES: usize = 1_000;

/// All that a running agent's store holds.
pub(crate) struct State {
    pub broker: Broker,
    pub services: Arc<dyn Services>,
    memory: limits::Memory,
    wasi: WasiCtx,
    table: ResourceTable,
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
        prepared.map(Self).map_err(|cause| Error::WrongInterface { name: name.to_owned(), cause })
    }

    /// Gives the broker back whatever happens. Dropping the future stops the guest.
    pub async fn run(
        &self,
        task: &Task,
        broker: Broker,
        services: Arc<dyn Services>,
    ) -> (Result<Contribution, String>, Broker) {
        let allowed = task.stage.limits;
        // No files, environment, arguments, stdio or network: a wasip2 guest loads, and reaches nothing.
        let wasi = WasiCtx::builder().allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false).build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(MOST_WASI_RESOURCES);
        let state = State { broker, services, memory: limits::Memory::new(allowed.memory_mb), wasi, table };
        let mut store = Store::new(self.0.engine(), state);
        store.limiter(|state| &mut state.memory);
        store.set_hostcall_fuel(MOST_BYTES_PER_CALL);
        limits::allow_cpu(&mut store, allowed.cpu_ms, UpdateDeadline::Yield);

        let call = async {
            let instance = self.0.instantiate_async(&mut store).await?;
            instance.inquest_plugin_agent().call_run(&mut store, &task.case.clone().mirror()).await
        };
        let ended = tokio::time::timeout(Duration::from_secs(allowed.seconds.into()), call).await;
        let broker = store.into_data().broker;
        let outcome = match ended {
            Ok(Ok(outcome)) => outcome.mirror(),
            Ok(Err(error)) => {
                let last_words = broker.usage().logs.last().filter(|line| line.level == LogLevel::Error);
                Err(limits::explain(&error, last_words.map(|line| line.message.as_str())))
            }
            Err(_) => Err(Stop::Time(allowed.seconds).to_string()),
        };
        (outcome, broker)
    }
}
