//! The `search` capability.

use inquest_contract::types::{Evidence, Query};
use inquest_pipeline::Broker;
use inquest_pipeline::preset::Capability;

use super::Answer;
use crate::agent::State;
use crate::bindings::plugin::inquest::plugin::search::Host;
use crate::bindings::{Mirror, wire};

impl State {
    fn show(&mut self, found: Result<Vec<Evidence>, String>) -> Result<Vec<wire::Evidence>, String> {
        found.map(|found| self.broker.show_evidence(found)).mirror()
    }
}

impl Host for State {
    async fn find(&mut self, query: wire::Query) -> Answer<Vec<wire::Evidence>> {
        self.broker.admit(Capability::Search)?;
        let limit = Broker::results(query.limit) as u32;
        let found = self.services.find(Query { limit, ..query.mirror() }).await;
        Ok(self.show(found))
    }

    async fn definitions(&mut self, symbol: String, limit: u32) -> Answer<Vec<wire::Evidence>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.definitions(symbol, Broker::results(limit)).await;
        Ok(self.show(found))
    }

    async fn references(&mut self, symbol: String, limit: u32) -> Answer<Vec<wire::Evidence>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.references(symbol, Broker::results(limit)).await;
        Ok(self.show(found))
    }

    async fn read(&mut self, path: String, line: u32) -> Answer<Option<wire::Evidence>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.read(path, line).await;
        Ok(self.show(found.map(Vec::from_iter)).map(|mut shown| shown.pop()))
    }

    async fn outline(&mut self, limit: u32) -> Answer<Vec<String>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.outline(Broker::results(limit)).await;
        Ok(found.map(|paths| self.broker.show_paths(paths)))
    }
}
