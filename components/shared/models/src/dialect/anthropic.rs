//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::generation::{Generation, Stop, count, text_of};
use super::prompt::{Prompt, from_user};
use crate::shape::{Format, Shape};
use crate::{Endpoint, Round, Tool, ToolCall, schema};

pub(super) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> Value {
    let mut body = json!({
        "model": endpoint.model(),
        "max_tokens": prompt.output_cap,
        "messages": ([vec![from_user(&prompt.user)], prompt.later_messages(native_round)].concat()),
    });
    if !prompt.system.is_empty() {
        body["system"] = json!(prompt.system);
    }
    if let Format::Schema { without } = shape.format {
        let schema = schema::strict(prompt.schema, without);
        body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
    }
    if shape.brief_reasoning {
        // Thinking counts as output, and the default effort is high. At `low`, a model gives up a search early.
        body["output_config"]["effort"] = json!(if prompt.tools.is_empty() { "low" } else { "medium" });
    }
    if !prompt.tools.is_empty() {
        let tool = |Tool { name, description, schema }: &Tool| json!({"name": name, "description": description, "input_schema": schema});
        body["tools"] = prompt.tools.iter().map(tool).collect();
    }
    if shape.asks_for_caching {
        // At the top level, it marks the end of each request, so the next turn reads all before it from the cache.
        body["cache_control"] = json!({"type": "ephemeral"});
    }
    if shape.streams {
        body["stream"] = json!(true);
    }
    body
}

fn native_round(round: &Round) -> Option<Vec<Value>> {
    let blocks = round.said.verbatim.as_array()?;
    let results = round
        .answered_calls()
        .map(|(call, result)| json!({"type": "tool_result", "tool_use_id": call.id, "content": result}));
    Some(vec![
        json!({"role": "assistant", "content": blocks}),
        json!({"role": "user", "content": Vec::from_iter(results)}),
    ])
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
    let blocks = || body["content"].as_array().into_iter().flatten();
    let calls = blocks().filter(|block| block["type"] == "tool_use");
    let calls = calls.map(|block| ToolCall::read(&block["id"], &block["name"], &block["input"]));
    // The last call of a turn that was cut off may lack some of its arguments.
    let calls = calls.collect::<Option<_>>().filter(|_| stop == Stop::Finished).unwrap_or_default();
    let usage = &body["usage"];
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    Some(Generation {
        text,
        reasoning: blocks().filter_map(|block| block["thinking"].as_str()).collect(),
        has_hidden_reasoning: blocks().any(|block| block["signature"].is_string()),
        calls,
        // An empty block of text is refused if it is sent back.
        verbatim: blocks().filter(|block| block["text"] != "").cloned().collect(),
        stop,
        input_tokens: inputs.into_iter().filter_map(|part| count(&usage[part])).reduce(u32::saturating_add),
        cached_tokens: count(&usage["cache_read_input_tokens"]),
        output_tokens: count(&usage["output_tokens"]),
    })
}
