//! Puts a stage's prompt to its provider, and records the call for the trace.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use inquest_models::{Endpoint, Error, Request, Transport};

use crate::trace::{Attempt, ModelCall};
use crate::types::{ModelError, Prompt, TokenBudget};

/// For a stage with no endpoint to take a budget from.
pub const DEFAULT_BUDGET: TokenBudget = TokenBudget { input: 6_000, output: 1_200 };

pub fn label(endpoint: &Endpoint) -> String {
    format!("{}/{}", endpoint.provider(), endpoint.model())
}

pub fn budget(endpoint: &Endpoint) -> TokenBudget {
    TokenBudget { input: endpoint.budget().input, output: endpoint.budget().output }
}

/// The providers of one question.
#[derive(Default)]
pub struct Providers {
    /// Why each server that has not answered at all did not, by base URL. Later stages then fail
    /// at once, and do not each wait out the same timeout.
    unreachable: Mutex<HashMap<String, String>>,
}

impl Providers {
    /// The caller has the clock, so it fills in the latency.
    pub async fn call(&self, transport: &impl Transport, endpoint: &Endpoint, prompt: Prompt) -> ModelCall {
        let call = ModelCall::new(label(endpoint), budget(endpoint), prompt);
        let known = self.unreachable().get(endpoint.base_url()).cloned();
        if let Some(reason) = known {
            return call.unavailable(reason);
        }
        let schema = match call.prompt.schema.as_deref().map(serde_json::from_str).transpose() {
            Ok(schema) => schema,
            Err(error) => return call.unavailable(format!("the agent's schema is not JSON: {error}")),
        };
        let Prompt { system, user, max_output_tokens, .. } = call.prompt.clone();
        let max_output_tokens = max_output_tokens.unwrap_or(endpoint.budget().output);
        let request = Request { system, user, schema, max_output_tokens };
        let completion = inquest_models::complete(transport, endpoint, &request).await;
        if let Err(error @ Error::Unavailable(_)) = &completion.result
            && completion.attempts.iter().all(|attempt| attempt.status.is_none())
        {
            self.unreachable().insert(endpoint.base_url().to_owned(), error.to_string());
        }
        let attempt =
            |inquest_models::Attempt { status, raw_reply, note }| Attempt { status, raw_reply, note };
        ModelCall {
            error: completion.result.clone().err().map(|error| match error {
                Error::TooLarge { fits, .. } => ModelError::TooLarge(fits),
                Error::BadReply(reason) => ModelError::BadReply(reason),
                Error::Unavailable(reason) => ModelError::Unavailable(reason),
            }),
            reply: completion.result.ok(),
            attempts: completion.attempts.into_iter().map(attempt).collect(),
            input_tokens: completion.input_tokens,
            output_tokens: completion.output_tokens,
            ..call
        }
    }

    fn unreachable(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.unreachable.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
