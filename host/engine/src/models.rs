//! Where a stage's model calls go: to a provider, or to the replies that a trace recorded.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use inquest_models::{Endpoint, Error, Request};
use inquest_net::Http;
use inquest_pipeline::trace::{Attempt, ModelCall};
use inquest_pipeline::types::{ModelError, Prompt, TokenBudget};

/// For a replayed stage that has no recorded call to take a budget from.
const DEFAULT_BUDGET: TokenBudget = TokenBudget { input: 6_000, output: 1_200 };

/// Why each server that has not answered at all during this question did not, by base URL.
/// Later stages then fail at once, and do not each wait out the same timeout.
pub(crate) type Unreachable = Arc<Mutex<HashMap<String, String>>>;

pub(crate) enum StageModel {
    Live {
        endpoint: Box<Endpoint>,
        http: Arc<Http>,
        unreachable: Unreachable,
    },
    /// The calls that this run of the stage made, in order. A stage with no model has none.
    Recorded(Mutex<VecDeque<ModelCall>>),
}

pub(crate) fn label(endpoint: &Endpoint) -> String {
    format!("{}/{}", endpoint.provider(), endpoint.model())
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl StageModel {
    pub fn budget(&self) -> TokenBudget {
        match self {
            Self::Live { endpoint, .. } => {
                TokenBudget { input: endpoint.budget().input, output: endpoint.budget().output }
            }
            Self::Recorded(calls) => locked(calls).front().map_or(DEFAULT_BUDGET, |call| call.budget),
        }
    }

    pub async fn complete(&self, prompt: Prompt) -> ModelCall {
        let failed = |model: String, prompt, reason: String| ModelCall {
            error: Some(ModelError::Unavailable(reason)),
            ..ModelCall::new(model, self.budget(), prompt)
        };
        let (endpoint, http, unreachable) = match self {
            Self::Live { endpoint, http, unreachable } => (endpoint, http, unreachable),
            Self::Recorded(calls) => {
                let next = locked(calls).pop_front();
                return match next {
                    Some(call) => ModelCall { prompt, latency_ms: 0, ..call },
                    None => failed(
                        "recorded".to_owned(),
                        prompt,
                        "the trace holds no reply for this call".to_owned(),
                    ),
                };
            }
        };
        if let Some(reason) = locked(unreachable).get(endpoint.base_url()) {
            return failed(label(endpoint), prompt, reason.clone());
        }
        let schema = match prompt.schema.as_deref().map(serde_json::from_str).transpose() {
            Ok(schema) => schema,
            Err(error) => {
                return failed(label(endpoint), prompt, format!("the agent's schema is not JSON: {error}"));
            }
        };
        let max_output_tokens = prompt.max_output_tokens.unwrap_or(endpoint.budget().output);
        let request =
            Request { system: prompt.system.clone(), user: prompt.user.clone(), schema, max_output_tokens };
        let started = Instant::now();
        let completion = inquest_models::complete(http.as_ref(), endpoint, &request).await;
        if let Err(error) = &completion.result
            && completion.attempts.iter().all(|attempt| attempt.status.is_none())
            && matches!(error, Error::Unavailable(_))
        {
            locked(unreachable).insert(endpoint.base_url().to_owned(), error.to_string());
        }
        let attempt =
            |inquest_models::Attempt { status, raw_reply, note }| Attempt { status, raw_reply, note };
        ModelCall {
            model: label(endpoint),
            budget: self.budget(),
            prompt,
            error: completion.result.clone().err().map(|error| match error {
                Error::TooLarge { fits, .. } => ModelError::TooLarge(fits),
                Error::BadReply(reason) => ModelError::BadReply(reason),
                Error::Unavailable(reason) => ModelError::Unavailable(reason),
            }),
            reply: completion.result.ok(),
            attempts: completion.attempts.into_iter().map(attempt).collect(),
            input_tokens: completion.input_tokens,
            output_tokens: completion.output_tokens,
            latency_ms: crate::ask::elapsed_ms(started),
        }
    }
}
