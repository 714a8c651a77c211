//! Ollama's own chat API, which unlike its `/v1` can set the context and forbid cutting the prompt.

use serde_json::{Value, json};

use super::generation::{Generation, Stop, count, function_calls, text_of};
use super::prompt::{Prompt, TEMPERATURE};
use crate::shape::{Format, Shape};
use crate::{Endpoint, Round, schema};

pub(super) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> Value {
    let mut body = json!({
        "model": endpoint.model(),
        "messages": prompt.messages(shape, native_round),
        "stream": shape.streams,
        "truncate": false,
        "shift": false,
        // The same for every request: a change of `num_ctx` reloads the model.
        "options": {"num_ctx": endpoint.window.context, "num_predict": prompt.output_cap},
    });
    if shape.temperature {
        body["options"]["temperature"] = json!(TEMPERATURE);
    }
    if shape.brief_reasoning {
        // gpt-oss cannot stop thinking, and takes a level instead.
        body["think"] = if endpoint.model().contains("gpt-oss") { json!("low") } else { json!(false) };
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.functions();
    }
    match shape.format {
        Format::Schema { without } => body["format"] = schema::strict(prompt.schema, without),
        Format::Object => body["format"] = json!("json"),
        Format::Text => {}
    }
    body
}

fn native_round(round: &Round) -> Option<Vec<Value>> {
    let turn = Some(round.said.verbatim.clone()).filter(Value::is_object)?;
    let results = round
        .answered_calls()
        .map(|(call, result)| json!({"role": "tool", "tool_name": call.tool, "content": result}));
    Some([turn].into_iter().chain(results).collect())
}

pub(super) fn read(body: &Value) -> Option<Generation> {
    let message = body.get("message").filter(|message| message.is_object())?;
    Some(Generation {
        text: text_of(&message["content"]),
        reasoning: text_of(&message["thinking"]),
        has_hidden_reasoning: false,
        calls: function_calls(message),
        verbatim: message.clone(),
        cached_tokens: None,
        stop: if body["done_reason"] == "length" { Stop::OutputCap } else { Stop::Finished },
        input_tokens: count(&body["prompt_eval_count"]),
        output_tokens: count(&body["eval_count"]),
    })
}
