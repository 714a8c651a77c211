//! OpenAI's Responses API. Its reasoning models take tools only here, and not in chat completions.

use serde_json::{Value, json};

use super::generation::{Generation, Stop, count};
use super::prompt::{Prompt, TEMPERATURE};
use crate::shape::Shape;
use crate::{Endpoint, Round, Tool, ToolCall};

pub(super) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> Value {
    let tool = |Tool { name, description, schema }: &Tool| json!({"type": "function", "name": name, "description": description, "parameters": schema, "strict": false});
    let mut body = json!({
        "model": endpoint.model(),
        "input": prompt.messages(shape, native_round),
        "tools": Vec::from_iter(prompt.tools.iter().map(tool)),
        "max_output_tokens": prompt.output_cap,
        // Nothing stays with the provider, so its reasoning comes back sealed, to be sent again.
        "store": false,
    });
    if shape.temperature {
        body["temperature"] = json!(TEMPERATURE);
    }
    if shape.brief_reasoning {
        body["reasoning"] = json!({"effort": "low"});
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    body
}

fn native_round(round: &Round) -> Option<Vec<Value>> {
    let results = round
        .answered_calls()
        .map(|(call, result)| json!({"type": "function_call_output", "call_id": call.id, "output": result}));
    Some(round.said.verbatim.as_array()?.iter().cloned().chain(results).collect())
}

pub(super) fn read(body: &Value) -> Option<Generation> {
    let items = body["output"].as_array()?;
    let parts = || items.iter().filter_map(|item| item["content"].as_array()).flatten();
    let refusal: String = parts().filter_map(|part| part["refusal"].as_str()).collect();
    let stop = match body["incomplete_details"]["reason"].as_str() {
        _ if !refusal.is_empty() => Stop::Declined(refusal),
        Some("content_filter") => Stop::Declined("the provider's content filter stopped it".to_owned()),
        Some(_) => Stop::OutputCap,
        None => Stop::Finished,
    };
    let calls = items.iter().filter(|item| item["type"] == "function_call");
    let calls = calls.map(|item| ToolCall::read(&item["call_id"], &item["name"], &item["arguments"]));
    let texts = parts().filter(|part| part["type"] == "output_text").filter_map(|part| part["text"].as_str());
    let usage = &body["usage"];
    Some(Generation {
        text: texts.collect(),
        reasoning: String::new(),
        has_hidden_reasoning: items.iter().any(|item| item["type"] == "reasoning"),
        calls: calls.collect::<Option<_>>().unwrap_or_default(),
        verbatim: json!(items),
        stop,
        input_tokens: count(&usage["input_tokens"]),
        cached_tokens: count(&usage["input_tokens_details"]["cached_tokens"]),
        output_tokens: count(&usage["output_tokens"]),
    })
}
