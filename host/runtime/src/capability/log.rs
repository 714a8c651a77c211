//! The `log` capability, which every stage has.

use crate::agent::State;
use crate::bindings::plugin::inquest::plugin::log::Host;
use crate::bindings::{Mirror, wire};

impl Host for State {
    async fn write(&mut self, level: wire::LogLevel, message: String) -> wasmtime::Result<()> {
        self.log_printed();
        self.broker.log(level.mirror(), &message);
        self.last_words = matches!(level, wire::LogLevel::Error).then_some(message);
        Ok(())
    }
}
