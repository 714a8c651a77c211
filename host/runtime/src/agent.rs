//! Runs an agent for one stage, in a store of its own.

use std::sync::Arc;
use std::time::Duration;

use inquest_contract::types::Contribution;
use inquest_pipeline::capability::{Gate, Services};
use inquest_pipeline::{Broker, Stop, Task};
use wasmtime::component::{Component, Linker};
use wasmtime::{Store, UpdateDeadline};

use crate::bindings::Mirror;
use crate::bindings::plugin::{Plugin, PluginPre};
use crate::error::Error;
use crate::limits;
use crate::plugin::{Interfaces, other_contract};
use crate::state::State;

/// The most that a guest can hand the host in one call, whatever its stage's limits.
const MOST_BYTES_PER_CALL: usize = 16 << 20;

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
        let state = State::new(Gate { broker, services }, allowed.memory_mb);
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
