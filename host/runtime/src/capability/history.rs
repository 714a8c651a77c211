//! The `history` capability.

use inquest_pipeline::Broker;
use inquest_pipeline::preset::Capability;

use crate::agent::State;
use crate::bindings::plugin::inquest::plugin::history::Host;
use crate::bindings::{Mirror, wire};

impl Host for State {
    async fn explain(
        &mut self,
        text: String,
        ids: Vec<String>,
        limit: u32,
    ) -> wasmtime::Result<Result<wire::Provenance, String>> {
        self.broker.admit(Capability::History)?;
        let found = match self.broker.look_up(&ids) {
            Ok(evidence) => self.services.explain(text, evidence, Broker::results(limit)).await,
            Err(forged) => Err(forged),
        };
        Ok(found.map(|found| self.broker.show_commits(found)).mirror())
    }
}
