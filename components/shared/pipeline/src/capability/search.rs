//! The `search` capability.

use super::gate::{CallResult, Gate};
use super::{Capability, Lookup};
use crate::broker::Broker;
use crate::types::{Evidence, Query};
use crate::{Matches, Pattern, Span};

impl Gate {
    pub async fn search_find(&mut self, query: Query) -> CallResult<Vec<Evidence>> {
        let limit = Broker::capped_limit(query.limit) as u32;
        self.search_for_evidence(Lookup::Find(Query { limit, ..query })).await
    }

    pub async fn search_definitions(&mut self, symbol: String, limit: u32) -> CallResult<Vec<Evidence>> {
        self.search_for_evidence(Lookup::Definitions { symbol, limit: Broker::capped_limit(limit) }).await
    }

    pub async fn search_references(&mut self, symbol: String, limit: u32) -> CallResult<Vec<Evidence>> {
        self.search_for_evidence(Lookup::References { symbol, limit: Broker::capped_limit(limit) }).await
    }

    pub async fn search_read(&mut self, path: String, line: u32) -> CallResult<Option<Evidence>> {
        self.broker.admit(Capability::Search)?;
        let repository = self.broker.repository_near(&path, line);
        let found = self.look_up::<Option<Evidence>>(Lookup::Read { path, line, repository }).await;
        Ok(found.map(|found| self.broker.show_evidence(Vec::from_iter(found)).pop()))
    }

    pub async fn search_outline(&mut self, limit: u32) -> CallResult<Vec<String>> {
        self.broker.admit(Capability::Search)?;
        let found = self.look_up(Lookup::Outline { limit: Broker::capped_limit(limit) }).await;
        Ok(found.map(|paths| self.broker.show_paths(paths)))
    }

    pub async fn search_lines(&mut self, spans: Vec<Span>) -> CallResult<Vec<Option<Evidence>>> {
        self.broker.admit(Capability::Search)?;
        let found = self.look_up::<Vec<Option<Evidence>>>(Lookup::Lines(spans)).await;
        let mut show = |found| self.broker.show_evidence(Vec::from_iter(found)).pop();
        Ok(found.map(|found| found.into_iter().map(&mut show).collect()))
    }

    pub async fn search_grep(&mut self, pattern: Pattern) -> CallResult<Matches> {
        self.broker.admit(Capability::Search)?;
        if self.broker.is_names_only() {
            return Ok(Err(
                "patterns could spell out the source, which a names-only stage may not see".to_owned()
            ));
        }
        let limit = Broker::capped_limit(pattern.limit) as u32;
        let found = self.look_up::<Matches>(Lookup::Grep(Pattern { limit, ..pattern })).await;
        Ok(found.map(|found| Matches { lines: self.broker.show_evidence(found.lines), ..found }))
    }

    async fn search_for_evidence(&mut self, lookup: Lookup) -> CallResult<Vec<Evidence>> {
        self.broker.admit(Capability::Search)?;
        let found = self.look_up(lookup).await;
        Ok(found.map(|found| self.broker.show_evidence(found)))
    }
}
