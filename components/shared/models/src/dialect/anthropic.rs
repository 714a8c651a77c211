//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::generation::{Generation, Stop, count, text_of};
use super::prompt::Prompt;
use crate::shape::{Format, Shape};
use crate::{Endpoint, schema};

pub(super) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> Value {
    let mut body = json!({
        "model": endpoint.model(),
        "max_tokens": prompt.output_cap,
        "messages": [{"role": "user", "content": prompt.user}],
    });
    if !prompt.system.is_empty() {
        body["system"] = json!(prompt.system);
    }
    if let Format::Schema { without } = shape.format {
        let schema = schema::strict(prompt.schema, without);
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}});
    }
    body
}

pub(super) fn read(body: &Value) -> Option<Generation> {
    let mut text = text_of(body.get("content")?);
    let stop = match body["stop_reason"].as_str() {
        Some("max_tokens") => Stop::OutputCap,
        Some("model_context_window_exceeded") => Stop::ContextFull,
        Some("refusal") => Stop::Declined(text_of(&body["stop_details"]["explanation"])),
        Some("schema_enforcement_failed") => {
            // Anthropic says that such a reply must not be used.
            text.clear();
            Stop::Finished
        }
        _ => Stop::Finished,
    };
    Some(Generation {
        text,
        reasoning: String::new(),
        stop,
        input_tokens: count(&body["usage"]["input_tokens"]),
        output_tokens: count(&body["usage"]["output_tokens"]),
    })
}
