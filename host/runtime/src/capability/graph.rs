//! The `graph` capability.

use inquest_contract::types::{GraphTool, Relations};
use inquest_pipeline::Broker;
use inquest_pipeline::preset::Capability;

use super::{Answer, Towards, Walk};
use crate::agent::State;
use crate::bindings::plugin::inquest::plugin::graph::Host;
use crate::bindings::{Mirror, wire};

impl State {
    async fn walk(
        &mut self,
        towards: Towards,
        (id, symbol): (String, String),
        depth: u32,
        limit: u32,
    ) -> Answer<wire::Relations> {
        self.broker.admit(Capability::Graph)?;
        let found: Result<Relations, String> = match self.broker.look_up(&[id]).map(|mut found| found.pop()) {
            Ok(definition) => {
                let (definition, limit) = (definition.unwrap_or_default(), Broker::results(limit));
                self.services.walk(Walk { definition, symbol, towards, depth, limit }).await
            }
            Err(forged) => Err(forged),
        };
        Ok(match found {
            Ok(found) => Ok(self.broker.show_relations(found).mirror()),
            Err(reason) => Err(self.broker.show_reply(reason)),
        })
    }
}

impl Host for State {
    async fn callers(
        &mut self,
        id: String,
        symbol: String,
        depth: u32,
        limit: u32,
    ) -> Answer<wire::Relations> {
        self.walk(Towards::Callers, (id, symbol), depth, limit).await
    }

    async fn callees(
        &mut self,
        id: String,
        symbol: String,
        depth: u32,
        limit: u32,
    ) -> Answer<wire::Relations> {
        self.walk(Towards::Callees, (id, symbol), depth, limit).await
    }

    async fn guide(&mut self) -> wasmtime::Result<String> {
        self.broker.admit(Capability::Graph)?;
        Ok(self.services.graph_guide())
    }

    async fn tools(&mut self) -> wasmtime::Result<Vec<wire::GraphTool>> {
        self.broker.admit(Capability::Graph)?;
        let tools: Vec<GraphTool> =
            self.services.graph_tools(self.broker.holds(Capability::GraphWrite).is_ok());
        Ok(tools.mirror())
    }

    async fn call(&mut self, tool: String, arguments: String) -> Answer<String> {
        self.broker.admit(Capability::Graph)?;
        if self.services.graph_call_changes(&tool, &arguments) {
            self.broker.holds(Capability::GraphWrite)?;
        }
        // Such a reply can hold source that is in no evidence, which the view could not recognise.
        if self.broker.is_names_only() {
            return Ok(
                Err("a stage with `view = \"names\"` may only ask for callers and callees".to_owned()),
            );
        }
        let may_change = self.broker.holds(Capability::GraphWrite).is_ok();
        Ok(self.services.graph_call(&tool, &arguments, may_change).await)
    }
}
