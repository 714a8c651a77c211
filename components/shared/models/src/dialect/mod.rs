//! The three wire formats: how each writes a prompt and returns what the model wrote.

mod anthropic;
mod chat;
mod ollama;

use serde_json::{Value, json};

use crate::shape::Shape;
use crate::{Endpoint, HttpRequest, Provider};

/// Low enough to copy quotes faithfully. At zero, small models repeat themselves.
const TEMPERATURE: f64 = 0.2;

/// Exactly what one request asks.
pub(crate) struct Prompt<'a> {
    pub system: String,
    pub user: String,
    pub schema: &'a Value,
    pub output_cap: u32,
}

impl Prompt<'_> {
    fn messages(&self, shape: &Shape) -> Value {
        match (self.system.is_empty(), shape.system_role) {
            (true, _) => json!([{"role": "user", "content": self.user}]),
            (false, true) => {
                json!([{"role": "system", "content": self.system}, {"role": "user", "content": self.user}])
            }
            (false, false) => {
                json!([{"role": "user", "content": format!("{}\n\n{}", self.system, self.user)}])
            }
        }
    }
}

/// Why the model stopped writing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stop {
    #[default]
    Finished,
    OutputCap,
    ContextFull,
    /// With its reason, if it gave one.
    Declined(String),
}

/// What the model wrote.
#[derive(Default)]
pub(crate) struct Generation {
    pub text: String,
    pub reasoning: String,
    pub stop: Stop,
    pub input_tokens: Option<u32>,
    pub output_tokens: Option<u32>,
}

impl Generation {
    /// From the text that Groq returns when it finds that the model's JSON is invalid.
    pub fn failed(text: String) -> Self {
        if text.starts_with("max completion tokens reached") {
            return Self { stop: Stop::OutputCap, ..Self::default() };
        }
        Self { text, ..Self::default() }
    }
}

pub(crate) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> HttpRequest {
    match endpoint.provider() {
        Provider::Anthropic => endpoint.post("messages", &anthropic::write(endpoint, prompt, shape)),
        Provider::Ollama => endpoint.post("chat", &ollama::write(endpoint, prompt, shape)),
        _ => endpoint.post("chat/completions", &chat::write(endpoint, prompt, shape)),
    }
}

/// Gives nothing if the body is not a reply in the provider's format.
pub(crate) fn read(provider: Provider, body: &Value, output_cap: u32) -> Option<Generation> {
    let mut generation = match provider {
        Provider::Anthropic => anthropic::read(body),
        Provider::Ollama => ollama::read(body),
        _ => chat::read(body),
    }?;
    if provider.is_self_hosted() && filled_context(&generation, output_cap) {
        generation.stop = Stop::ContextFull;
    }
    Some(generation)
}

/// llama.cpp gives the same reason for a full context as for a spent cap. It pads contexts to a multiple of
/// 256 tokens, so a reply that stops on such a total, short of its cap, ran out of context.
fn filled_context(generation: &Generation, output_cap: u32) -> bool {
    let (Some(input), Some(output)) = (generation.input_tokens, generation.output_tokens) else {
        return false;
    };
    let total = u64::from(input) + u64::from(output);
    generation.stop == Stop::OutputCap && output < output_cap && total >= 500 && (total + 1) % 256 <= 2
}

/// A string, or the text blocks of a list of content blocks.
fn text_of(content: &Value) -> String {
    match content {
        Value::Array(blocks) => blocks
            .iter()
            .filter(|block| block["type"] == "text")
            .filter_map(|block| block["text"].as_str())
            .collect(),
        _ => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// Some servers write zero where they have not counted.
fn count(tokens: &Value) -> Option<u32> {
    tokens.as_u64().and_then(|tokens| u32::try_from(tokens).ok()).filter(|tokens| *tokens > 0)
}
