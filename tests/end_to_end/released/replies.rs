//! The fields of the JSON that commands print, with their types.

use serde_json::{Value, json};

use crate::guests::guest;
use crate::model::Model;
use crate::shop::QUESTION;

/// These hold whatever the question and the formula happen to give, and are no fixed fields.
const FREE_FORM: [&str; 3] = ["inputs", "evidence_inputs", "schema"];

pub fn facts() -> Vec<String> {
    let challenge = json!({
        "challenge_type": "reasoning_gap", "description": "Refunds?", "severity": "high", "checkable_by": "Read.",
    });
    let (user, _model) =
        Model::except("critic", move |call| call.reply_with(json!({ "challenges": [challenge] })));
    user.write("shop/logo.png", "not text");
    let questions =
        user.write("set.jsonl", r#"{"question": "total_with_tax", "expected_files": ["shop/pricing.py"]}"#);
    let commands: [(&str, &[&str]); 16] = [
        ("ask", &["--preset", "offline", QUESTION]),
        ("ask", &["--preset", "classic", QUESTION]),
        ("search", &["tax", "--explain"]),
        ("repos list", &[]),
        ("repos show", &["shop"]),
        ("presets list", &[]),
        ("presets show", &["standard"]),
        ("presets check", &["standard"]),
        ("trace list", &[]),
        ("trace show", &["last"]),
        ("trace replay", &["last"]),
        ("eval", &[&questions]),
        ("eval", &[&questions, "--preset", "offline"]),
        ("plugin check", &[guest("empty").to_str().unwrap()]),
        ("edge build", &["--preset", "offline", "--out", "../edge"]),
        ("repos remove", &["shop"]),
    ];
    let mut facts = Vec::new();
    for (command, arguments) in commands {
        let words: Vec<&str> = command.split(' ').chain(arguments.iter().copied()).collect();
        describe(&format!("json of {command} "), &user.json(&words), &mut facts);
    }
    // It prints its checks whether or not they pass.
    let checks = user.command(&["doctor", "--json"]).output().unwrap().stdout;
    describe("json of doctor ", &serde_json::from_slice(&checks).unwrap(), &mut facts);
    facts
}

fn describe(place: &str, value: &Value, facts: &mut Vec<String>) {
    facts.push(place.trim_end().to_owned());
    match value {
        Value::Null => {}
        Value::Bool(_) => facts.push(format!("{place} is a boolean")),
        Value::Number(_) => facts.push(format!("{place} is a number")),
        Value::String(_) => facts.push(format!("{place} is a string")),
        Value::Array(items) => items.iter().for_each(|item| describe(&format!("{place}[]"), item, facts)),
        Value::Object(fields) => {
            for (name, field) in fields {
                let field = if FREE_FORM.contains(&name.as_str()) { &Value::Null } else { field };
                describe(&format!("{place}.{name}"), field, facts);
            }
        }
    }
}
