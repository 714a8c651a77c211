//! Chat completions, as OpenAI, Groq and compatible servers speak them.

use serde_json::{Value, json};

use super::generation::{Generation, Stop, count, text_of};
use super::prompt::{Prompt, TEMPERATURE};
use crate::shape::{Format, Shape};
use crate::{Endpoint, schema};

pub(super) fn write(endpoint: &Endpoint, prompt: &Prompt, shape: &Shape) -> Value {
    let mut body = json!({"messages": prompt.messages(shape), shape.cap_field: prompt.output_cap});
    if let Some(model) = &endpoint.model_name {
        body["model"] = json!(model);
    }
    if shape.temperature {
        body["temperature"] = json!(TEMPERATURE);
    }
    if shape.brief_reasoning {
        body["reasoning_effort"] = json!("low");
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
        stop,
        input_tokens: count(&body["usage"]["prompt_tokens"]),
        output_tokens: count(&body["usage"]["completion_tokens"]),
    })
}
