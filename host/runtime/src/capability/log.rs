//! The `log` capability, which every stage has.

use crate::agent::State;
use crate::bindings::plugin::inquest::plugin::log::Host;
use crate::bindings::{Mirror, wire};

impl Host for State {
    async fn write(&mut self, level: wire::LogLevel, message: String) -> wasmtime::Result<()> {
        self.broker.log(level.mirror(), &message);
        Ok(())
    }
}
