//! Guests that misbehave. Each that is stopped has a twin that is allowed.

use serde_json::Value;

use crate::guests::guest;
use crate::model::Model;
use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{User, assert_says, verified_citations};

/// Asks with the unruly agent after the analyst, and returns its stage's record.
fn run(user: &User, role: &str, table: &str) -> Value {
    let plugin =
        format!("[[stage]]\nname = \"guest\"\ncomponent = {:?}\nrole = \"{role}\"\n{table}", guest("unruly"));
    let file = user.write(
        "p.toml",
        format!("[[stage]]\ncomponent = \"navigator\"\n[[stage]]\ncomponent = \"analyst\"\n{plugin}"),
    );
    let reply = user.json(&["ask", "--preset", &file, QUESTION]);
    assert!(verified_citations(&reply, &user.cwd) > 0, "the question goes on without the stage");
    user.last_trace()["stages"][2].clone()
}

/// What the guest saw.
#[track_caller]
fn allowed(user: &User, table: &str) -> String {
    let stage = run(user, "critic", table);
    assert_eq!(stage["error"], Value::Null);
    stage["output"]["critique"]["summary"].as_str().unwrap().to_owned()
}

#[track_caller]
fn stopped(user: &User, role: &str, table: &str, reason: &str) {
    run(user, role, table);
    let shown = user.text(&["trace", "last"]);
    assert_says(&shown[shown.find("Degraded").expect(&shown)..], &format!("Stage `guest` failed: {reason}"));
}

#[test]
fn a_guest_that_loops_is_stopped_at_its_cpu_limit() {
    let user = shopkeeper();
    stopped(
        &user,
        "critic",
        "settings.act = 'count'\nlimits.cpu_ms = 200",
        "it went over its CPU limit (`limits.cpu_ms` = 200)",
    );
    allowed(&user, "settings = { act = 'count', amount = 10 }\nlimits.cpu_ms = 200");
}

#[test]
fn a_guest_that_exhausts_memory_is_stopped_at_its_limit() {
    let (user, act) = (shopkeeper(), "settings = { act = 'allocate', amount = 40 }");
    stopped(
        &user,
        "critic",
        &format!("{act}\nlimits.memory_mb = 32"),
        "it went over its memory limit (`limits.memory_mb` = 32)",
    );
    allowed(&user, &format!("{act}\nlimits.memory_mb = 64"));
}

#[test]
fn a_guest_that_uses_a_capability_it_was_not_granted_is_stopped() {
    let (user, model) = Model::scripted(|call| call.good_reply());
    for capability in ["model", "search", "history"] {
        let act = format!("settings = {{ act = '{capability}', amount = 1 }}");
        let others = ["model", "search", "history"]
            .into_iter()
            .filter(|other| *other != capability)
            .collect::<Vec<_>>();
        let reason = format!(
            "it called `{capability}`, which it was not granted; add \"{capability}\" to its `capabilities`"
        );
        stopped(&user, "critic", &format!("{act}\ncapabilities = {others:?}"), &reason);
        assert!(!allowed(&user, &format!("{act}\ncapabilities = ['{capability}']")).is_empty());
    }
    assert_eq!(model.calls().len(), 1);
}

#[test]
fn floods_of_calls_tokens_output_and_logs_are_bounded() {
    let (user, _model) = Model::scripted(|call| call.good_reply());
    let floods = [
        (
            "search",
            4,
            "capabilities = ['search']\nlimits.calls = 3",
            "it went over its limit on calls (`limits.calls` = 3)",
        ),
        (
            "model",
            900,
            "model = 'small'\nlimits.tokens = 1000",
            "it went over its limit on model tokens (`limits.tokens` = 1000)",
        ),
        ("write", 9, "limits.output_kb = 8", "it went over its limit on output (`limits.output_kb` = 8)"),
    ];
    for (act, amount, limit, reason) in floods {
        stopped(
            &user,
            "critic",
            &format!("settings = {{ act = '{act}', amount = {amount} }}\n{limit}"),
            reason,
        );
        allowed(&user, &format!("settings = {{ act = '{act}', amount = 3 }}\n{limit}"));
    }
    let stage = run(&user, "critic", "settings = { act = 'log', amount = 1000 }");
    assert_eq!((stage["logs"].as_array().unwrap().len(), &stage["dropped_logs"]), (200, &800.into()));
}

#[test]
fn waiting_on_a_model_counts_as_time_and_not_as_cpu() {
    let (user, _model) = Model::scripted(|_| inquest_stand_in::Reply::stall());
    let table =
        "settings = { act = 'model', amount = 1 }\nmodel = 'small'\nlimits = { cpu_ms = 300, seconds = 2 }";
    stopped(&user, "critic", table, "it went over its time limit (`limits.seconds` = 2)");
}

#[test]
fn a_crash_is_reported_with_its_cause() {
    let user = shopkeeper();
    stopped(&user, "critic", "settings.act = 'panic'", "it crashed: panicked at");
    assert_says(user.text(&["trace", "last"]), "the unruly agent gave up");
    stopped(&user, "critic", "settings.act = 'recurse'", "it crashed: wasm trap: call stack exhausted");
    stopped(&user, "critic", "settings.act = 'refuse'", "it would rather not");
    allowed(&user, "settings = { act = 'recurse', amount = 100 }");
}

#[test]
fn forged_evidence_and_contributions_that_break_the_contract_are_refused() {
    let user = shopkeeper();
    stopped(
        &user,
        "navigator",
        "settings.returns = 'forged'",
        "it chose evidence `E999`, which the host never gave it",
    );
    stopped(
        &user,
        "analyst",
        "settings.returns = 'overconfident'",
        "its confidence hint is 7, not from 0 to 1",
    );
    stopped(&user, "synthesiser", "", "it did not return what a synthesiser returns");
}

#[test]
fn a_verifiers_rejection_lowers_confidence() {
    let user = shopkeeper();
    assert_eq!(run(&user, "verifier", "settings.returns = 'rejection'")["error"], Value::Null);
    let reply = &user.last_trace()["reply"];
    assert_eq!(reply["claims"][0]["problem"], "a verifier rejected it: off topic");
    assert!(reply["confidence"].as_f64() < reply["confidence_terms"][0]["value"].as_f64());
}

#[test]
fn a_names_only_stage_gets_no_content_from_its_case_or_from_a_capability() {
    let user = shopkeeper();
    for act in ["look", "search"] {
        let table = |view| {
            format!("view = '{view}'\ncapabilities = ['search']\nsettings = {{ act = '{act}', amount = 1 }}")
        };
        assert_says(allowed(&user, &table("full")), TAX_LINE);
        let seen = allowed(&user, &table("names"));
        assert!(seen.contains("shop/pricing.py") && !seen.contains("subtotal"), "{seen}");
    }
}

#[test]
fn a_guest_that_imports_wasi_loads_and_finds_it_empty() {
    assert_eq!(allowed(&shopkeeper(), "settings.act = 'environment'"), "[] []");
}
