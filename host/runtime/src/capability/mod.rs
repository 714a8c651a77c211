//! The capabilities that an agent imports, one to a file. Each call passes the stage's broker on
//! its way to the [`Services`], and its result passes the broker on the way back.

mod history;
mod log;
mod model;
mod search;

use async_trait::async_trait;
use inquest_contract::types::{Evidence, Prompt, Provenance, Query, TokenBudget};
use inquest_pipeline::trace::ModelCall;

use crate::agent::State;
use crate::bindings::wire;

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
}

impl wire::Host for State {}
