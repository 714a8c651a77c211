//! Chat completions, as OpenAI, Groq and compatible servers speak them.

use serde_json::{Value, json};

use super::generation::{Generation, Stop, count, function_calls, text_of};
use super::prompt::{Prompt, TEMPERATURE};
use crate::shape::{Format, Shape};
use crate::{Endpoint, Round, schema};

pub(super) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> Value {
    let mut body =
        json!({"messages": prompt.messages(shape, native_round), shape.cap_field: prompt.output_cap});
    if let Some(model) = &endpoint.model_name {
        body["model"] = json!(model);
    }
    if shape.temperature {
        body["temperature"] = json!(TEMPERATURE);
    }
    if shape.brief_reasoning {
        body["reasoning_effort"] = json!("low");
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.functions();
    }
    if shape.asks_for_caching {
        body["cache_control"] = json!({"type": "ephemeral"});
    }
    if shape.streams {
        body["stream"] = json!(true);
        body["stream_options"] = json!({"include_usage": true});
    }
    match shape.format {
        Format::Schema { without } => {
            let schema = schema::strict(prompt.schema, without);
            body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": schema}});
        }
        Format::Object => body["response_format"] = json!({"type": "json_object"}),
        Format::Text => {}
    }
    body
}

fn native_round(round: &Round) -> Option<Vec<Value>> {
    let turn = Some(round.said.verbatim.clone()).filter(Value::is_object)?;
    let results = round
        .answered_calls()
        .map(|(call, result)| json!({"role": "tool", "tool_call_id": call.id, "content": result}));
    Some([turn].into_iter().chain(results).collect())
}

/// Groq refuses fields that it does not know, and DeepSeek and OpenRouter need their reasoning back.
fn turn_to_send_back(message: &Value) -> Value {
    let mut turn = json!({"role": "assistant", "content": text_of(&message["content"])});
    for field in ["tool_calls", "reasoning_content", "reasoning_details"] {
        if !message[field].is_null() {
            turn[field] = message[field].clone();
        }
    }
    turn
}

pub(super) fn read(body: &Value) -> Option<Generation> {
    let choice = body["choices"].get(0)?;
    let message = choice.get("message")?;
    let refusal = text_of(&message["refusal"]);
    let stop = match choice["finish_reason"].as_str() {
        _ if !refusal.is_empty() => Stop::Declined(refusal),
        Some("content_filter") => Stop::Declined("the provider's content filter stopped it".to_owned()),
        Some("length") => Stop::OutputCap,
        _ => Stop::Finished,
    };
    let reasoning = ["reasoning_content", "reasoning"].into_iter().find_map(|field| message[field].as_str());
    Some(Generation {
        text: text_of(&message["content"]),
        reasoning: reasoning.unwrap_or_default().to_owned(),
        has_hidden_reasoning: count(&body["usage"]["completion_tokens_details"]["reasoning_tokens"])
            .is_some(),
        calls: function_calls(message),
        verbatim: turn_to_send_back(message),
        stop,
        input_tokens: count(&body["usage"]["prompt_tokens"]),
        cached_tokens: count(&body["usage"]["prompt_tokens_details"]["cached_tokens"]),
        output_tokens: count(&body["usage"]["completion_tokens"]),
    })
}
