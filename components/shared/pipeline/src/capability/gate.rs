//! The way from an agent to what stands behind its capabilities.

use std::sync::Arc;

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Lookup;
use crate::broker::{Broker, Stop};
use crate::conversation::Dialogue;
use crate::trace::{LookUp, ModelCall};
use crate::types::{Prompt, TokenBudget};

/// The outer error stops the agent, and the inner one is returned to it.
pub type CallResult<T> = Result<Result<T, String>, Stop>;

/// One stage's way to its capabilities. Each call passes the stage's broker on its way to the [`Services`], and
/// its result passes the broker on the way back.
///
/// For the function `find` of the interface `search`, generated code calls the method `search_find`, on the
/// native host and on Spin alike. Each capability's file has its methods.
pub struct Gate {
    pub broker: Broker,
    pub services: Arc<dyn Services>,
}

/// What stands behind the capabilities. It knows nothing of grants, limits, ids or views.
#[async_trait]
pub trait Services: Send + Sync {
    fn budget(&self) -> TokenBudget;
    async fn complete(&self, prompt: Prompt) -> ModelCall;
    /// By default, the newest part of the dialogue is put to the model as a prompt, and no tool is called.
    async fn converse(&self, dialogue: Dialogue) -> ModelCall {
        self.complete(ModelCall::new_part_of(&dialogue)).await
    }
    /// Tells the user of a look-up that the agent has made.
    fn announce(&self, _look_up: &LookUp) {}
    /// An error is for the agent.
    async fn look_up(&self, lookup: Lookup) -> Result<Value, String>;
}

impl Gate {
    pub(super) async fn look_up<T: DeserializeOwned>(&mut self, lookup: Lookup) -> Result<T, String> {
        let found = self.services.look_up(lookup).await?;
        serde_json::from_value(found).map_err(|error| format!("the host's reply cannot be read: {error}"))
    }
}
