//! Reads a streamed reply: server-sent events from chat completions and Anthropic, and lines of JSON from Ollama.

use serde_json::{Value, json};

use crate::Provider;

/// The JSON on one line of a stream, if it has any.
pub(crate) fn event(line: &str) -> Option<Value> {
    serde_json::from_str(line.strip_prefix("data:").unwrap_or(line)).ok().filter(Value::is_object)
}

/// The text that an event adds to the reply.
pub(crate) fn text(event: &Value) -> &str {
    first_text(event, &["/choices/0/delta/content", "/delta/text", "/message/content"])
}

fn reasoning(event: &Value) -> &str {
    let places = [
        "/choices/0/delta/reasoning_content",
        "/choices/0/delta/reasoning",
        "/delta/thinking",
        "/message/thinking",
    ];
    first_text(event, &places)
}

fn first_text<'a>(event: &'a Value, places: &[&str]) -> &'a str {
    places.iter().find_map(|place| event.pointer(place)?.as_str()).unwrap_or_default()
}

/// The body that the same request would have got with no stream. Gives nothing if this is no stream.
pub(crate) fn join(provider: Provider, body: &str) -> Option<Value> {
    let events = Vec::from_iter(body.lines().filter_map(event));
    if let Some(failure) = events.iter().find(|event| !event["error"].is_null()) {
        return Some(failure.clone());
    }
    let last = events.last()?;
    let last_at =
        |place: &str| events.iter().rev().find_map(|event| event.pointer(place).filter(|it| !it.is_null()));
    let text: String = events.iter().map(text).collect();
    let reasoning: String = events.iter().map(reasoning).collect();
    let joined = match provider {
        Provider::Anthropic => last_at("/delta/stop_reason").map(|stop_reason| {
            let mut usage = last_at("/message/usage").and_then(Value::as_object).cloned().unwrap_or_default();
            usage.insert("output_tokens".to_owned(), json!(last_at("/usage/output_tokens")));
            json!({
                "content": [{"type": "thinking", "thinking": reasoning}, {"type": "text", "text": text}],
                "stop_reason": stop_reason,
                "stop_details": last_at("/delta/stop_details"),
                "usage": usage,
            })
        }),
        Provider::Ollama => (last["done"] == true).then(|| {
            let mut whole = last.clone();
            whole["message"] = json!({"content": text, "thinking": reasoning});
            whole
        }),
        _ => {
            let finish_reason = last_at("/choices/0/finish_reason");
            let refusal: String =
                events.iter().map(|it| first_text(it, &["/choices/0/delta/refusal"])).collect();
            let message = json!({"content": text, "reasoning": reasoning, "refusal": refusal});
            (finish_reason.is_some() || body.trim_end().ends_with("[DONE]")).then(|| {
                json!({
                    "choices": [{"message": message, "finish_reason": finish_reason}],
                    "usage": last_at("/usage").or(last_at("/x_groq/usage")),
                })
            })
        }
    };
    Some(joined.unwrap_or_else(|| json!({"error": {"code": 502, "message": "the reply broke off"}})))
}
