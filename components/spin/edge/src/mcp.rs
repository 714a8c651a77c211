//! MCP over HTTP, for an edge with a bundle. It keeps no session, and answers each message with plain JSON.

use inquest_pipeline::edge::ToolOutcome;
use inquest_spin::Refusal;
use serde_json::{Value, json};
use spin_sdk::http::Response;

use crate::wiring::SOURCE;
use crate::{ask, response};

/// The revisions of the protocol that have this transport, the newest first.
const VERSIONS: [&str; 3] = ["2025-11-25", "2025-06-18", "2025-03-26"];
/// The errors of JSON-RPC.
const NOT_JSON: i32 = -32700;
const NO_REQUEST: i32 = -32600;
const NO_METHOD: i32 = -32601;
const BAD_PARAMETERS: i32 = -32602;
const INTERNAL: i32 = -32603;

type Outcome = Result<Value, (i32, String)>;

pub fn serve(body: &str) -> Response {
    let message: Value = match serde_json::from_str(body) {
        Ok(message) => message,
        Err(error) => {
            return reply(400, &Value::Null, Err((NOT_JSON, format!("the body is not JSON: {error}"))));
        }
    };
    match (message["method"].as_str(), message.get("id")) {
        _ if message["jsonrpc"] != "2.0" => {
            reply(400, &Value::Null, Err((NO_REQUEST, "send one JSON-RPC 2.0 message".to_owned())))
        }
        (Some(method), Some(id)) => reply(200, id, answer(method, &message["params"])),
        // A notification, or a response to nothing that the edge asked.
        _ => Response::new(202, ()),
    }
}

fn reply(status: u16, id: &Value, outcome: Outcome) -> Response {
    let message = match outcome {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err((code, message)) => {
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
        }
    };
    response::json(status, &message)
}

fn answer(method: &str, parameters: &Value) -> Outcome {
    let offer = || SOURCE.get("/bundle/tools").map_err(|refusal| (INTERNAL, refusal.message));
    match method {
        "initialize" => {
            let asked = VERSIONS.into_iter().find(|version| parameters["protocolVersion"] == *version);
            Ok(json!({
                "protocolVersion": asked.unwrap_or(VERSIONS[0]),
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "inquest", "version": env!("CARGO_PKG_VERSION") },
                "instructions": offer()?["instructions"],
            }))
        }
        "ping" => Ok(json!({})),
        "tools/list" => Ok(json!({ "tools": offer()?["tools"] })),
        "tools/call" => {
            let tools = offer()?["tools"].take();
            let names = Vec::from_iter(
                tools.as_array().into_iter().flatten().filter_map(|tool| tool["name"].as_str()),
            );
            if !names.contains(&parameters["name"].as_str().unwrap_or_default()) {
                return Err((
                    BAD_PARAMETERS,
                    format!("a bundle has no such tool. Use one of: {}.", names.join(", ")),
                ));
            }
            // A failure is a result and no protocol error, so that the model reads it and can try again.
            let (text, is_error) = match call(parameters) {
                Ok(text) => (text, false),
                Err(refusal) => (refusal.message, true),
            };
            Ok(json!({ "content": [{ "type": "text", "text": text }], "isError": is_error }))
        }
        _ => Err((NO_METHOD, format!("this server has no method `{method:.80}`"))),
    }
}

fn call(parameters: &Value) -> Result<String, Refusal> {
    match SOURCE.post("/bundle/call", &parameters.to_string())? {
        ToolOutcome::Text(text) => Ok(text),
        ToolOutcome::Ask(query) => {
            let query = serde_json::from_value(query).map_err(|error| Refusal::invalid(error.to_string()))?;
            SOURCE.post("/bundle/answer-as-text", &json!(ask::answer(&query)?).to_string())
        }
    }
}
