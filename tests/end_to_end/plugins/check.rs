//! `inquest plugin check`, on plugins that work and on each kind that does not.

use serde_json::{Value, json};

use super::{guest, preset_with};
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says, column};

fn check<'a>(name: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    [&["plugin", "check", guest(name).to_str().unwrap()], arguments].concat()
}

#[test]
fn an_agent_is_described_and_the_stage_that_is_printed_runs_it_by_its_digest() {
    let user = shopkeeper();
    let report = user.json(&check("unruly", &["--set", "act=log", "--set", "amount=2"]));
    assert_eq!(report["exports"], json!(["inquest:plugin/agent@1.0.0"]));
    assert_eq!(report["capabilities"], json!(["model", "search", "history", "graph"]));
    assert_eq!(column(&report["logs"], "message"), ["line 0", "line 1"]);
    assert_eq!((&report["role"], &report["error"]), (&"critic".into(), &Value::Null));

    let shown = user.text(&check("empty", &[]));
    let sha256 = &user.json(&check("empty", &[]))["sha256"];
    let keys = &shown[shown.find("role = ").unwrap()..];
    let preset = preset_with(&user, guest("empty"), &format!("{keys}sha256 = {sha256}"));
    assert_eq!(user.json(&["ask", "--preset", &preset, QUESTION])["answer"], "Nothing.");
}

#[test]
fn the_sample_answers_each_capability_and_keeps_to_a_names_only_view() {
    let user = User::new();
    let seen = |act: &str, more: &[&str]| {
        let act = format!("act={act}");
        user.json(&check("unruly", &[&["--set", &act, "--set", "amount=1"], more].concat()))["output"]
            .to_string()
    };
    assert_says(seen("model", &[]), "A placeholder");
    assert_says(seen("history", &[]), "Round tax on each line");
    assert_says(seen("search", &[]), "round_half_up");
    assert!(!seen("search", &["--names-only"]).contains("round_half_up"));
}

#[test]
fn a_plugin_that_fails_on_the_sample_fails_the_check_with_the_cause() {
    let user = User::new();
    user.write("odd.txt", "overshoot\nthe end\n");
    let failures: [(&str, &[&str], &str); 8] = [
        ("unruly", &["--set", "act=panic"], "the unruly agent gave up"),
        ("unruly", &["--set", "returns=forged"], "which the host never gave it"),
        ("unruly", &["--set", "act"], "write it as NAME=VALUE"),
        ("unruly", &["--set", "act=[1]"], "must be text, a number"),
        ("unruly", &["--file", "odd.txt"], "--file is for a chunker"),
        ("splitter", &["--file", "odd.txt"], "a chunk of lines 1-4294967295 follows line 0 of 2"),
        ("splitter", &["--file", "gone.txt"], "would not be indexed"),
        ("splitter", &["--names-only"], "this is a chunker"),
    ];
    for (name, arguments, cause) in failures {
        assert_says(user.error(&check(name, arguments)), cause);
    }
    let outline = &user.json(&check("splitter", &[]))["output"];
    assert_eq!(column(&outline["chunks"], "name"), ["line 1", "line 2", "line 3"]);
}
