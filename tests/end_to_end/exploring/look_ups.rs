//! What the navigator's model can look up, and how its search ends.

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use super::script::{REASON, done, investigate, tool_calls};
use crate::model::Model;
use crate::shop::{QUESTION, TAX_LINE, commit};
use crate::user::{User, assert_says};

/// What the model is told for each of these calls.
fn results_of(calls: Vec<(&'static str, Value)>, prepare: impl Fn(&User)) -> Vec<String> {
    let (user, model) = Model::capable(move |call| match call.stage {
        "explorer" if call.results().is_empty() => tool_calls(&calls),
        "explorer" => done(&["L0"]),
        _ => investigate(call),
    });
    prepare(&user);
    assert_eq!(user.json(&["ask", QUESTION])["failures"], json!([]));
    model.calls()[1].results().into_iter().map(str::to_owned).collect()
}

#[test]
fn each_look_up_says_how_much_of_how_much_it_shows() {
    let cases = [
        ("search", json!({ "query": "parcel weight" }), "2 # The carrier refuses empty parcels"),
        ("grep", json!({ "pattern": "^def ", "path": "shop" }), "5 of 5 lines, in 5 files"),
        ("read", json!({ "target": "shop/pricing.py:5-6" }), "lines 5-6 of 8"),
        ("outline", json!({ "path": "shop/pricing.py" }), "4-8 total_with_tax"),
        ("outline", json!({ "path": "." }), "shop/ (5 files, source)"),
        (
            "map",
            json!({ "query": "callers", "target": "total_with_tax" }),
            "2 of 2 lines: 2 resolved, 0 possible",
        ),
        ("log", json!({ "path": "shop/pricing.py" }), "2 of 2 commits"),
        ("blame", json!({ "target": "shop/pricing.py:6" }), REASON),
    ];
    let results =
        results_of(cases.iter().map(|(tool, arguments, _)| (*tool, arguments.clone())).collect(), |_| {});
    assert_eq!(results.len(), cases.len());
    results.iter().zip(cases).for_each(|(result, (.., expected))| assert_says(result, expected));
}

#[test]
fn a_call_that_makes_no_sense_is_told_why_and_the_search_goes_on() {
    let cases = [
        ("delete", json!({}), "there is no tool `delete`"),
        ("grep", json!({ "pattern": "(" }), "unclosed group"),
        ("grep", json!({ "pattern": 7 }), "give `pattern` as a string"),
        ("read", json!({ "target": "../outside.py" }), "there is no file or definition"),
        ("read", json!({ "target": "shop/pricing.py:4000000000-9" }), "has only 8 lines"),
        ("map", json!({ "query": "friends", "target": "total_with_tax" }), "must be one of callers"),
        ("diff", json!({ "commit": "--stat" }), "has no tag, branch or commit"),
        ("log", json!({ "range": "v8..v9" }), "has no tag, branch or commit"),
        ("read", json!({ "target": "README.md" }), "make up to 8 in one turn"),
    ];
    let results =
        results_of(cases.iter().map(|(tool, arguments, _)| (*tool, arguments.clone())).collect(), |_| {});
    assert_eq!(results.len(), cases.len());
    results.iter().zip(cases).for_each(|(result, (.., expected))| assert_says(result, expected));
}

#[test]
fn a_diff_shows_no_secret_and_no_file_that_the_index_leaves_out() {
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let results = results_of(vec![("diff", json!({ "commit": "HEAD~2..HEAD" }))], |user| {
        user.write("shop/.env", "DOOR=open-sesame\n");
        user.write("shop/shop/keys.py", format!("TOKEN = \"{token}\"\n"));
        commit(user, "Add the keys");
    });
    assert_says(&results[0], "- tax = subtotal * rate");
    assert_says(&results[0], &format!("+ {TAX_LINE}"));
    assert_says(&results[0], "+TOKEN = ");
    assert!(!results[0].contains(&token) && !results[0].contains("open-sesame"), "{}", results[0]);
}

#[test]
fn a_question_that_the_first_evidence_settles_costs_no_look_up() {
    let (user, model) =
        Model::capable(|call| if call.stage == "explorer" { done(&["L0"]) } else { investigate(call) });
    let usage = &user.json(&["ask", QUESTION])["usage"];
    assert_eq!((&usage["model_calls"], &usage["look_ups"]), (&json!(4), &json!(0)));
    assert_says(&model.prompts_of("explorer")[0], REASON);
    assert_says(user.text(&["ask", QUESTION]), "Cost 4 model calls");
}

#[test]
fn each_turn_starts_with_the_one_before_so_that_it_can_be_cached() {
    let (user, model) = Model::capable(investigate);
    user.json(&["ask", QUESTION]);
    let [first, second] = [0, 1].map(|turn| model.calls().swap_remove(turn).body);
    assert!(second["messages"].as_array().unwrap().starts_with(first["messages"].as_array().unwrap()));
    assert_eq!(first["tools"], second["tools"]);
}

#[test]
fn a_model_that_never_ends_is_stopped_and_all_that_it_found_is_used() {
    let (user, model) = Model::capable(|call| match call.stage {
        "explorer" => tool_calls(&[("read", json!({ "target": "shop/pricing.py" }))]),
        _ => investigate(call),
    });
    let reply = user.json(&["ask", QUESTION]);
    let turns = model.prompts_of("explorer");
    assert!(turns.len() == 8 && turns[7].ends_with("Call done now."));
    assert_eq!((&reply["degraded"], &reply["claims"][0]["verified"]), (&json!(false), &json!(true)));
    assert_eq!(reply["confidence_terms"][0]["inputs"]["search_unsettled"], 1.0);
}

#[test]
fn a_server_with_no_tool_calls_runs_the_same_search_on_json() {
    let (user, _model) = Model::capable(|call| match call.stage {
        "explorer" => {
            Reply::json(500, json!({ "error": { "message": "tools param requires --jinja flag" } }))
        }
        "other" if call.prompt.contains("L1 diff") => {
            Reply::chat(r#"{"calls": [{"name": "done", "arguments": {"keep": ["total_with_tax", "L1"]}}]}"#)
        }
        "other" => Reply::chat(r#"{"calls": [{"name": "diff", "arguments": {"commit": "HEAD"}}]}"#),
        _ => investigate(call),
    });
    let reply = user.json(&["ask", QUESTION]);
    assert_eq!((&reply["confidence_label"], &reply["usage"]["look_ups"]), (&json!("high"), &json!(1)));
}
