//! The capabilities that an agent imports, one to a file. Each call passes the stage's broker on
//! its way to the [`Services`], and its result passes the broker on the way back.

mod graph;
mod history;
mod model;
pub mod provider;
mod search;

use std::sync::Arc;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::trace::ModelCall;
use crate::types::{Evidence, GraphTool, Prompt, Provenance, Query, Relations, TokenBudget};
use crate::{Broker, Stop};

/// The outer error stops the agent, and the inner one is returned to it.
pub type CallResult<T> = Result<Result<T, String>, Stop>;

/// One stage's way to its capabilities. The native runtime and the Spin edge each bind it to the WIT.
pub struct Gate {
    pub broker: Broker,
    pub services: Arc<dyn Services>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Towards {
    Callers,
    Callees,
}

/// A way through the call graph, from a symbol and the evidence that defines it.
#[derive(Serialize, Deserialize)]
pub struct Walk {
    pub definition: Evidence,
    pub symbol: String,
    pub towards: Towards,
    pub depth: u32,
    pub limit: usize,
}

/// What stands behind the capabilities. It knows nothing of grants, limits, ids or views.
#[async_trait]
pub trait Services: Send + Sync {
    fn budget(&self) -> TokenBudget;
    async fn complete(&self, prompt: Prompt) -> ModelCall;
    async fn find(&self, query: Query) -> Result<Vec<Evidence>, String>;
    async fn definitions(&self, symbol: String, limit: usize) -> Result<Vec<Evidence>, String>;
    async fn references(&self, symbol: String, limit: usize) -> Result<Vec<Evidence>, String>;
    async fn read(&self, path: String, line: u32) -> Result<Option<Evidence>, String>;
    async fn outline(&self, limit: usize) -> Result<Vec<String>, String>;
    async fn explain(
        &self,
        text: String,
        evidence: Vec<Evidence>,
        limit: usize,
    ) -> Result<Provenance, String>;
    async fn walk(&self, walk: Walk) -> Result<Relations, String>;
    fn graph_guide(&self) -> String;
    fn graph_tools(&self, may_change: bool) -> Vec<GraphTool>;
    fn graph_call_changes(&self, tool: &str, arguments: &str) -> bool;
    async fn graph_call(&self, tool: &str, arguments: &str, may_change: bool) -> Result<String, String>;
}
