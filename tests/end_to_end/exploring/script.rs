//! What a capable model says at each stage.

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use crate::model::Call;
use crate::shop::TAX_LINE;

pub const ANSWER: &str =
    "It rounds so that invoices match the provider's [2].\n\n1. `total_with_tax` rounds the tax [1].";
pub const REASON: &str = "Invoices were a cent off the payment provider's, which rounds each line.";

impl Call {
    /// The results of its tool calls so far.
    pub fn results(&self) -> Vec<&str> {
        let messages = self.body["messages"].as_array().unwrap().iter();
        messages.filter(|it| it["role"] == "tool").map(|it| it["content"].as_str().unwrap()).collect()
    }

    /// A claim on the range between two lines, with the id of whatever holds the first.
    pub fn range(&self, quote: &str, through: &str) -> Value {
        let piece = self.prompt.split("\n<").skip(1).find(|piece| piece.contains(quote));
        let id = piece.and_then(|piece| piece.split('>').next()).unwrap_or("E1");
        json!({ "evidence": id, "quote": quote, "through": through, "text": "It is rounded." })
    }
}

pub fn tool_calls(calls: &[(&str, Value)]) -> Reply {
    let call = |(place, (name, arguments)): (usize, &(&str, Value))| json!({ "id": format!("call-{place}"), "type": "function", "function": { "name": name, "arguments": arguments.to_string() } });
    let message =
        json!({ "content": null, "tool_calls": Vec::from_iter(calls.iter().enumerate().map(call)) });
    Reply::json(200, json!({ "choices": [{ "message": message, "finish_reason": "tool_calls" }] }))
}

pub fn done(keep: &[&str]) -> Reply {
    tool_calls(&[("done", json!({ "keep": keep }))])
}

/// As a stream of a few characters at a time, if one is asked for.
pub fn written(call: &Call, answer: &str, answered: &str) -> Reply {
    let text = format!("{answer}\n\n<review answered=\"{answered}\" unsupported=\"\" met=\"\">");
    if call.body["stream"] != true {
        return Reply::chat(&text);
    }
    let event = |part: &[char]| {
        format!("data: {}\n\n", json!({ "choices": [{ "delta": { "content": String::from_iter(part) } }] }))
    };
    let events: String = Vec::from_iter(text.chars()).chunks(7).map(event).collect();
    Reply::text(200, &(events + "data: [DONE]\n\n"))
}

/// Answers the shop's question, after one turn of look-ups.
pub fn investigate(call: &Call) -> Reply {
    match call.stage {
        "explorer" if call.results().is_empty() => tool_calls(&[
            ("grep", json!({ "pattern": r"round_half_up\(" })),
            ("blame", json!({ "target": "shop/pricing.py:6" })),
            ("diff", json!({ "commit": "HEAD" })),
        ]),
        "explorer" => done(&["total_with_tax", "L3"]),
        "analyst" => call.reply_with(json!({
            "claims": [call.range("def total_with_tax(subtotal, rate):", TAX_LINE), call.range(REASON, "")],
        })),
        "writer" => written(call, ANSWER, "fully"),
        _ => call.good_reply(),
    }
}
