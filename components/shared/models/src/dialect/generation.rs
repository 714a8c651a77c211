//! What a model wrote, in any dialect.

use serde_json::Value;

use crate::ToolCall;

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
    pub has_hidden_reasoning: bool,
    /// Empty if any of them cannot be read.
    pub calls: Vec<ToolCall>,
    /// The turn, as the provider wants it back.
    pub verbatim: Value,
    pub stop: Stop,
    pub input_tokens: Option<u32>,
    /// The part of the input that the provider had in its cache.
    pub cached_tokens: Option<u32>,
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

/// The calls in a message of chat completions or of Ollama.
pub(super) fn function_calls(message: &Value) -> Vec<ToolCall> {
    let read =
        |call: &Value| ToolCall::read(&call["id"], &call["function"]["name"], &call["function"]["arguments"]);
    message["tool_calls"].as_array().and_then(|calls| calls.iter().map(read).collect()).unwrap_or_default()
}

/// A string, or the text blocks of a list of content blocks.
pub(super) fn text_of(content: &Value) -> String {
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
pub(super) fn count(tokens: &Value) -> Option<u32> {
    tokens.as_u64().and_then(|tokens| u32::try_from(tokens).ok()).filter(|tokens| *tokens > 0)
}
