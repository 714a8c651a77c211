//! The `outcome` interface, which needs no grant.

use super::gate::{CallResult, Gate};

impl Gate {
    pub async fn outcome_achieved(&mut self, name: String, value: f64) -> CallResult<()> {
        Ok(self.broker.record_achievement(name, value))
    }
}
