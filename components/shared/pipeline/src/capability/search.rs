//! The `search` capability.

use super::{CallResult, Gate};
use crate::Broker;
use crate::preset::Capability;
use crate::types::{Evidence, Query};

impl Gate {
    fn show(&mut self, found: Result<Vec<Evidence>, String>) -> Result<Vec<Evidence>, String> {
        found.map(|found| self.broker.show_evidence(found))
    }

    pub async fn find(&mut self, query: Query) -> CallResult<Vec<Evidence>> {
        self.broker.admit(Capability::Search)?;
        let limit = Broker::results(query.limit) as u32;
        let found = self.services.find(Query { limit, ..query }).await;
        Ok(self.show(found))
    }

    pub async fn definitions(&mut self, symbol: String, limit: u32) -> CallResult<Vec<Evidence>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.definitions(symbol, Broker::results(limit)).await;
        Ok(self.show(found))
    }

    pub async fn references(&mut self, symbol: String, limit: u32) -> CallResult<Vec<Evidence>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.references(symbol, Broker::results(limit)).await;
        Ok(self.show(found))
    }

    pub async fn read(&mut self, path: String, line: u32) -> CallResult<Option<Evidence>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.read(path, line).await;
        Ok(self.show(found.map(Vec::from_iter)).map(|mut shown| shown.pop()))
    }

    pub async fn outline(&mut self, limit: u32) -> CallResult<Vec<String>> {
        self.broker.admit(Capability::Search)?;
        let found = self.services.outline(Broker::results(limit)).await;
        Ok(found.map(|paths| self.broker.show_paths(paths)))
    }
}
