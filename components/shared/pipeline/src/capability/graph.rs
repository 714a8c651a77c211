//! The `graph` capability.

use super::{CallResult, Gate, Towards, Walk};
use crate::preset::Capability;
use crate::types::{GraphTool, Relations};
use crate::{Broker, Stop};

impl Gate {
    /// Starts from a symbol and the id of the evidence that defines it.
    pub async fn walk(
        &mut self,
        towards: Towards,
        (id, symbol): (String, String),
        depth: u32,
        limit: u32,
    ) -> CallResult<Relations> {
        self.broker.admit(Capability::Graph)?;
        let found = match self.broker.look_up(&[id]).map(|mut found| found.pop()) {
            Ok(definition) => {
                let definition = definition.unwrap_or_default();
                let limit = Broker::results(limit);
                self.services.walk(Walk { definition, symbol, towards, depth, limit }).await
            }
            Err(forged) => Err(forged),
        };
        Ok(match found {
            Ok(found) => Ok(self.broker.show_relations(found)),
            Err(reason) => Err(self.broker.show_reply(reason)),
        })
    }

    pub fn guide(&mut self) -> Result<String, Stop> {
        self.broker.admit(Capability::Graph)?;
        Ok(self.services.graph_guide())
    }

    pub fn tools(&mut self) -> Result<Vec<GraphTool>, Stop> {
        self.broker.admit(Capability::Graph)?;
        Ok(self.services.graph_tools(self.broker.holds(Capability::GraphWrite).is_ok()))
    }

    pub async fn call(&mut self, tool: &str, arguments: &str) -> CallResult<String> {
        self.broker.admit(Capability::Graph)?;
        if self.services.graph_call_changes(tool, arguments) {
            self.broker.holds(Capability::GraphWrite)?;
        }
        // Such a reply can hold source that is in no evidence, which the view could not recognise.
        if self.broker.is_names_only() {
            return Ok(
                Err("a stage with `view = \"names\"` may only ask for callers and callees".to_owned()),
            );
        }
        let may_change = self.broker.holds(Capability::GraphWrite).is_ok();
        Ok(self.services.graph_call(tool, arguments, may_change).await)
    }
}
