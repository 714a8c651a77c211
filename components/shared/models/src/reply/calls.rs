//! Reads the tool calls that a model wrote as JSON in its text.

use serde_json::Value;

use super::scan::{Found, scan};
use crate::{Tool, ToolCall};

/// Models write them in the shapes of whichever APIs they know. Only a call of a known tool counts.
pub(crate) fn written_calls(text: &str, tools: &[Tool]) -> Vec<ToolCall> {
    let mut calls = Vec::new();
    for found in scan(text) {
        let Found::Object(object) = found else { continue };
        match ["calls", "tool_calls"].into_iter().find_map(|key| object[key].as_array()) {
            Some(list) => calls.extend(list.iter().filter_map(one_call)),
            None => calls.extend(one_call(&object)),
        }
    }
    calls.retain(|call| tools.iter().any(|tool| tool.name == call.tool));
    calls
}

fn one_call(object: &Value) -> Option<ToolCall> {
    let call = if object["function"].is_object() { &object["function"] } else { object };
    let first_of = |keys: &[&str]| keys.iter().find_map(|key| call.get(key));
    let name = first_of(&["name", "tool"])?;
    let arguments = first_of(&["arguments", "parameters", "input", "args"]).unwrap_or(call);
    ToolCall::read(&Value::Null, name, arguments)
}
