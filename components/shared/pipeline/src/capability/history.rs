//! The `history` capability.

use super::gate::{CallResult, Gate};
use super::{Capability, Lookup};
use crate::broker::Broker;
use crate::types::Provenance;

impl Gate {
    pub async fn history_explain(
        &mut self,
        text: String,
        ids: Vec<String>,
        limit: u32,
    ) -> CallResult<Provenance> {
        self.broker.admit(Capability::History)?;
        let found = match self.broker.evidence_by_ids(&ids) {
            Ok(evidence) => {
                self.look_up(Lookup::Explain { text, evidence, limit: Broker::capped_limit(limit) }).await
            }
            Err(forged) => Err(forged),
        };
        Ok(found.map(|found| self.broker.show_commits(found)))
    }
}
