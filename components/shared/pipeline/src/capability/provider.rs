//! Puts a stage's prompt to its provider, and records the call for the trace.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use inquest_models::{
    self as models, Completion, Conversation, Endpoint, Error, Listener, Request, Transport,
};
use serde_json::Value;

use crate::conversation::{Dialogue, Round, Tool, ToolCall};
use crate::preset::Model;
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
    /// The first endpoint of each model, which holds what calls to it have shown.
    first_used: Mutex<HashMap<String, Endpoint>>,
}

impl Providers {
    /// The endpoint as one run of a stage uses it. It knows what earlier stages found out about the same model.
    pub async fn prepare(&self, transport: &impl Transport, endpoint: &Endpoint, model: &Model) -> Endpoint {
        let endpoint = endpoint
            .learning_with(locked(&self.first_used).entry(label(endpoint)).or_insert(endpoint.clone()));
        if model.uses_whole_context {
            models::with_whole_context(transport, &endpoint).await
        } else {
            endpoint
        }
    }

    /// The caller has the clock, so it fills in the latency.
    pub async fn call(&self, transport: &impl Transport, endpoint: &Endpoint, prompt: Prompt) -> ModelCall {
        let call = ModelCall::new(label(endpoint), budget(endpoint), prompt);
        if let Some(reason) = self.why_unreachable(endpoint) {
            return call.unavailable(reason);
        }
        let schema = match call.prompt.schema.as_deref().map(serde_json::from_str).transpose() {
            Ok(schema) => schema,
            Err(error) => return call.unavailable(format!("the agent's schema is not JSON: {error}")),
        };
        let Prompt { system, user, max_output_tokens, .. } = call.prompt.clone();
        let max_output_tokens = max_output_tokens.unwrap_or(endpoint.budget().output);
        let request = Request { system, user, schema, max_output_tokens };
        let completion = models::complete(transport, endpoint, &request).await;
        ModelCall { reply: completion.result.clone().ok(), ..self.record(endpoint, call, completion) }
    }

    /// The same, for the next turn of a conversation.
    pub async fn converse(
        &self,
        transport: &impl Transport,
        endpoint: &Endpoint,
        dialogue: Dialogue,
        listener: Option<Listener<'_>>,
    ) -> ModelCall {
        let call = ModelCall::new(label(endpoint), budget(endpoint), ModelCall::new_part_of(&dialogue));
        if let Some(reason) = self.why_unreachable(endpoint) {
            return call.unavailable(reason);
        }
        let conversation = match conversation(dialogue) {
            Ok(conversation) => conversation,
            Err(error) => {
                return call
                    .unavailable(format!("the schema of one of the agent's tools is not JSON: {error}"));
            }
        };
        let completion = models::converse(transport, endpoint, &conversation, listener).await;
        let said = completion.result.clone().ok();
        let mut call = self.record(endpoint, call, completion);
        if let Some(models::Said { text, calls, verbatim }) = said {
            let as_text = |call: models::ToolCall| ToolCall {
                id: call.id,
                tool: call.tool,
                arguments: call.arguments.to_string(),
            };
            call.reply = Some(text);
            call.tool_calls = calls.into_iter().map(as_text).collect();
            call.verbatim = verbatim.to_string();
        }
        call
    }

    fn why_unreachable(&self, endpoint: &Endpoint) -> Option<String> {
        locked(&self.unreachable).get(endpoint.base_url()).cloned()
    }

    /// Fills in all of a call but its reply.
    fn record<T>(&self, endpoint: &Endpoint, call: ModelCall, completion: Completion<T>) -> ModelCall {
        if let Err(error @ Error::Unavailable(_)) = &completion.result
            && completion.attempts.iter().all(|attempt| attempt.status.is_none())
        {
            locked(&self.unreachable).insert(endpoint.base_url().to_owned(), error.to_string());
        }
        let attempt = |models::Attempt { status, raw_reply, note }| Attempt { status, raw_reply, note };
        ModelCall {
            error: completion.result.err().map(|error| match error {
                Error::TooLarge { fits, .. } => ModelError::TooLarge(fits),
                Error::BadReply(reason) => ModelError::BadReply(reason),
                Error::Unavailable(reason) => ModelError::Unavailable(reason),
            }),
            attempts: completion.attempts.into_iter().map(attempt).collect(),
            input_tokens: completion.input_tokens,
            cached_tokens: completion.cached_tokens,
            output_tokens: completion.output_tokens,
            ..call
        }
    }
}

fn conversation(dialogue: Dialogue) -> serde_json::Result<Conversation> {
    let Dialogue { system, user, tools, rounds, max_output_tokens, .. } = dialogue;
    let tool = |Tool { name, description, schema }| {
        Ok(models::Tool { name, description, schema: serde_json::from_str(&schema)? })
    };
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
    let round = |Round { said, results }| {
        let call =
            |ToolCall { id, tool, arguments }| models::ToolCall { id, tool, arguments: json(&arguments) };
        let calls = said.calls.into_iter().map(call).collect();
        models::Round {
            said: models::Said { text: said.text, calls, verbatim: json(&said.verbatim) },
            results,
        }
    };
    Ok(Conversation {
        opening: Request { system, user, schema: None, max_output_tokens },
        tools: tools.into_iter().map(tool).collect::<serde_json::Result<_>>()?,
        rounds: rounds.into_iter().map(round).collect(),
    })
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
