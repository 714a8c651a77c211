//! The `outcome` interface, which needs no grant.

use super::gate::{CallResult, Gate};

impl Gate {
    pub async fn outcome_achieved(&mut self, name: String, value: f64) -> CallResult<()> {
        Ok(self.broker.record_achievement(name, value))
    }

    pub async fn outcome_looked_up(
        &mut self,
        tool: String,
        target: String,
        summary: String,
    ) -> CallResult<()> {
        if let Some(look_up) = self.broker.record_look_up(&tool, &target, &summary) {
            self.services.announce(look_up);
        }
        Ok(Ok(()))
    }
}
