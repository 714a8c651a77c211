//! The rules that several stand-ins enforce. A broken rule is an `Err` that holds the provider's refusal.

use inquest_stand_in::{Received, Reply, Server};
use serde_json::{Value, json};

use crate::caller::{ANSWER, KEY};

pub type Ruling<T = ()> = Result<T, Reply>;

pub fn enforce(rules: impl Fn(&Received) -> Ruling<Reply> + Send + Sync + 'static) -> Server {
    Server::start(move |request| rules(request).unwrap_or_else(|refusal| refusal))
}

pub fn always(reply: Reply) -> Server {
    Server::start(move |_| reply.clone())
}

pub fn require(holds: bool, refusal: Reply) -> Ruling {
    if holds { Ok(()) } else { Err(refusal) }
}

/// An error as OpenAI and Groq write one.
pub fn error(status: u16, code: &str, message: &str) -> Reply {
    Reply::json(status, json!({"error": {"message": message, "type": "invalid_request_error", "code": code}}))
}

pub fn bearer(request: &Received) -> Ruling {
    let given = request.header("authorization").unwrap_or_default();
    require(
        given == format!("Bearer {KEY}"),
        error(401, "invalid_api_key", &format!("Incorrect key: {given}")),
    )
}

pub fn posted_to(request: &Received, path: &str) -> Ruling<Value> {
    require(request.method == "POST" && request.path == path, Reply::text(404, "404 page not found"))?;
    require(request.header("content-type") == Some("application/json"), Reply::text(415, "not JSON"))?;
    Ok(request.json())
}

pub fn only_fields(object: &Value, known: &[&str]) -> Ruling {
    match object.as_object().unwrap().keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(error(400, "", &format!("property '{key}' is unsupported"))),
        None => Ok(()),
    }
}

/// Every object is closed and wholly required, and none of these keywords is used.
pub fn strict_schema(schema: &Value, refused: &[&str]) -> Ruling {
    let invalid = |why: &str| error(400, "", &format!("Invalid schema: {why}"));
    for keyword in refused {
        require(schema.get(keyword).is_none(), invalid(&format!("'{keyword}' is not permitted")))?;
    }
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        require(schema["additionalProperties"] == false, invalid("additionalProperties must be false"))?;
        let required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        require(required, invalid("every property must be required"))?;
        strict_schema(property, refused)?;
    }
    schema.get("items").map_or(Ok(()), |items| strict_schema(items, refused))
}

/// What OpenAI and Groq ask of a chat completion's messages and `response_format`.
pub fn chat_format(body: &Value, refused: &[&str]) -> Ruling {
    body["messages"]
        .as_array()
        .unwrap()
        .iter()
        .try_for_each(|message| only_fields(message, &["role", "content"]))?;
    let format = &body["response_format"];
    match format["type"].as_str() {
        Some("json_object") => require(
            body["messages"].to_string().to_lowercase().contains("json"),
            error(
                400,
                "",
                "'messages' must contain the word 'json' to use 'response_format' of type 'json_object'",
            ),
        ),
        Some("json_schema") => {
            require(format["json_schema"]["name"].is_string(), error(400, "", "a name is missing"))?;
            strict_schema(&format["json_schema"]["schema"], refused)
        }
        _ => Ok(()),
    }
}

/// Counts the prompt and the schema at this many bytes a token.
pub fn prompt_tokens(body: &Value, bytes_per_token: u64) -> u64 {
    let parts = ["system", "messages", "response_format"].iter().filter_map(|field| body.get(field));
    parts.map(|part| part.to_string().len() as u64).sum::<u64>() / bytes_per_token
}

pub fn completion(content: &str, finish_reason: &str, prompt_tokens: u64, completion_tokens: u64) -> Reply {
    let choice = json!({"message": {"role": "assistant", "content": content, "refusal": null}, "finish_reason": finish_reason});
    let usage = json!({"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens});
    Reply::json(200, json!({"choices": [choice], "usage": usage, "error": null}))
}

pub fn answer(prompt_tokens: u64) -> Reply {
    completion(ANSWER, "stop", prompt_tokens, 20)
}

pub fn listing(models: &[&str], owner: &str) -> Reply {
    let entries: Vec<_> =
        models.iter().map(|id| json!({"id": id, "object": "model", "owned_by": owner})).collect();
    Reply::json(200, json!({"object": "list", "data": entries}))
}

/// Whether this request asks for a repair.
pub fn is_repair(request: &Received) -> bool {
    request.body.contains("Your last reply could not be used")
}
