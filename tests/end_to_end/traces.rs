//! Traces and their replay.

use serde_json::{Value, json};

use crate::model::Model;
use crate::shop::{PRICING, QUESTION, TAX_LINE};
use crate::user::{assert_says, column};

fn has_null(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_null),
        Value::Array(items) => items.iter().any(has_null),
        other => other.is_null(),
    }
}

#[test]
fn every_presets_trace_has_the_four_outputs_with_no_nulls() {
    let (user, _model) = Model::scripted(|call| call.good_reply());
    for preset in ["offline", "classic", "standard", "fast"] {
        let reply = user.json(&["ask", "--preset", preset, QUESTION]);
        let trace = user.json(&["trace", reply["trace_id"].as_str().unwrap()]);
        assert_eq!(
            (&trace["reply"], &trace["repo_name"], &trace["confidence"]),
            (&reply, &"shop".into(), &reply["confidence"])
        );
        for stage in ["navigator", "analyst", "critic", "synthesiser"] {
            assert!(
                trace["latency_ms"][stage].is_u64() && !has_null(&trace[format!("{stage}_output")]),
                "{preset} {stage}"
            );
        }
        assert_eq!(trace["navigator_output"]["chunks"][0]["chunk_type"], "function");
        assert_eq!(trace["analyst_output"]["evidence"][0]["file_path"], "shop/pricing.py");
    }
    let fast = user.last_trace();
    assert_eq!(fast["synthesiser_output"], json!({ "answer": "", "cited_files": [], "known_gaps": [] }));
    assert_eq!(
        column(&user.json(&["trace"])["traces"], "preset"),
        ["fast", "standard", "classic", "offline"]
    );
}

#[test]
fn a_trace_records_prompts_raw_replies_and_tokens() {
    let (user, _model) = Model::scripted(|call| call.good_reply());
    let reply = user.json(&["ask", "--preset", "fast", QUESTION]);
    let analyst = &user.last_trace()["stages"][1];
    assert_says(&analyst["model_calls"][0]["prompt"]["user"], TAX_LINE);
    assert_says(&analyst["model_calls"][0]["attempts"][0]["raw_reply"], "To match invoices.");
    assert!(analyst["input_tokens"].as_u64() > Some(0) && analyst["input"]["question"] == QUESTION);
    let short = &reply["trace_id"].as_str().unwrap()[..8];
    assert_says(user.text(&["trace", "show", short, "--prompts"]), "<evidence id=\"E1\"");
    assert_says(user.error(&["trace", "ffffffffff"]), "there is no trace `ffffffffff`");
}

#[test]
fn a_replay_calls_no_model_and_shows_what_changed() {
    let (mut user, model) =
        Model::except("critic", |call| call.reply_with(json!({ "missing_files": ["shop/levies.py"] })));
    user.json(&["ask", QUESTION]);
    let calls = model.calls().len();
    user.set("INQUEST_PROVIDER", "");
    assert_says(user.text(&["trace", "replay", "last"]), "Nothing changed");

    user.write("shop/shop/pricing.py", PRICING.replace(TAX_LINE, "tax = round_down(subtotal * rate)"));
    let shown = user.text(&["trace", "replay", "last"]);
    assert_says(&shown, "Citations - [1] shop/pricing.py:6-6 verified +");
    assert_says(&shown, "shop/pricing.py:4-8 not verified");
    assert_eq!((model.calls().len(), column(&user.json(&["trace"])["traces"], "preset").len()), (calls, 1));
}
