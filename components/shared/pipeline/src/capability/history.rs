//! The `history` capability.

use super::{CallResult, Gate};
use crate::Broker;
use crate::preset::Capability;
use crate::types::Provenance;

impl Gate {
    pub async fn explain(&mut self, text: String, ids: &[String], limit: u32) -> CallResult<Provenance> {
        self.broker.admit(Capability::History)?;
        let found = match self.broker.look_up(ids) {
            Ok(evidence) => self.services.explain(text, evidence, Broker::results(limit)).await,
            Err(forged) => Err(forged),
        };
        Ok(found.map(|found| self.broker.show_commits(found)))
    }
}
