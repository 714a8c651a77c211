//! The `graph` capability.

use super::gate::{CallResult, Gate};
use super::{Capability, Lookup, Towards, Walk};
use crate::broker::{Broker, Stop};
use crate::types::{GraphTool, Relations};

impl Gate {
    pub async fn graph_callers(
        &mut self,
        id: String,
        symbol: String,
        depth: u32,
        limit: u32,
    ) -> CallResult<Relations> {
        self.walk(Towards::Callers, id, symbol, depth, limit).await
    }

    pub async fn graph_callees(
        &mut self,
        id: String,
        symbol: String,
        depth: u32,
        limit: u32,
    ) -> CallResult<Relations> {
        self.walk(Towards::Callees, id, symbol, depth, limit).await
    }

    pub async fn graph_guide(&mut self) -> Result<String, Stop> {
        self.broker.admit(Capability::Graph)?;
        Ok(self.look_up(Lookup::GraphGuide).await.unwrap_or_default())
    }

    pub async fn graph_tools(&mut self) -> Result<Vec<GraphTool>, Stop> {
        self.broker.admit(Capability::Graph)?;
        let may_change = self.broker.holds(Capability::GraphWrite).is_ok();
        Ok(self.look_up(Lookup::GraphTools { may_change }).await.unwrap_or_default())
    }

    pub async fn graph_call(&mut self, tool: String, arguments: String) -> CallResult<String> {
        self.broker.admit(Capability::Graph)?;
        let changes = Lookup::GraphCallChanges { tool: tool.clone(), arguments: arguments.clone() };
        if self.look_up(changes).await.unwrap_or(true) {
            self.broker.holds(Capability::GraphWrite)?;
        }
        // Such a reply can hold source that is in no evidence, which the view could not recognise.
        if self.broker.is_names_only() {
            return Ok(
                Err("a stage with `view = \"names\"` may only ask for callers and callees".to_owned()),
            );
        }
        let may_change = self.broker.holds(Capability::GraphWrite).is_ok();
        Ok(self.look_up(Lookup::GraphCall { tool, arguments, may_change }).await)
    }

    /// Starts from a symbol and the id of the evidence that defines it.
    async fn walk(
        &mut self,
        towards: Towards,
        id: String,
        symbol: String,
        depth: u32,
        limit: u32,
    ) -> CallResult<Relations> {
        self.broker.admit(Capability::Graph)?;
        let found = match self.broker.evidence_by_ids(&[id]) {
            Ok(mut evidence) => {
                let definition = evidence.pop().unwrap_or_default();
                let walk = Walk { definition, symbol, towards, depth, limit: Broker::capped_limit(limit) };
                self.look_up(Lookup::Walk(walk)).await
            }
            Err(forged) => Err(forged),
        };
        Ok(match found {
            Ok(found) => Ok(self.broker.show_relations(found)),
            Err(reason) => Err(self.broker.show_reply(reason)),
        })
    }
}
