//! `inquest plugin check`, on plugins that work and on each kind that does not.

use serde_json::{Value, json};

use super::{guest, preset_with};
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says, column};

fn check<'a>(name: &str, arguments: &[&'a str]) -> Vec<&'a str> {
    [&["plugin", "check", guest(name).to_str().unwrap()], arguments].concat()
}

/// A guest with a name changed throughout, to another of the same length.
fn renamed(name: &str, from: &str, to: &str) -> Vec<u8> {
    let mut bytes = std::fs::read(guest(name)).unwrap();
    let places = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at..].starts_with(from.as_bytes())));
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + from.len()].copy_from_slice(to.as_bytes()));
    bytes
}

#[test]
fn an_agent_is_described_and_the_stage_that_is_printed_runs_it_by_its_digest() {
    let user = shopkeeper();
    let report = user.json(&check("unruly", &["--set", "act=log", "--set", "amount=2"]));
    assert_eq!(report["exports"], json!(["inquest:plugin/agent@1.1.0"]));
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

#[test]
fn a_wrong_interface_or_version_gets_a_message_that_says_what_to_change() {
    let user = shopkeeper();
    let misfits = [
        (b"text".to_vec(), "is not a WebAssembly component"),
        (b"\0asm\x01\0\0\0".to_vec(), "is a core WebAssembly module, not a component; link it with"),
        (b"\0asm\x0d\0\x01\0".to_vec(), "it exports nothing, not inquest:plugin/agent@1.1.0; export that"),
        (renamed("empty", "@1.1.0", "@2.0.0"), "built for version 2.0.0; upgrade Inquest, or rebuild it"),
        (renamed("empty", "@1.1.0", "@0.9.0"), "built for version 0.9.0; rebuild it"),
        (renamed("empty", "debug", "trace"), "its copy of the contract differs"),
        (renamed("prowler", "wasi:cli/stdout", "acme:cli/stdout"), "it imports acme:cli/stdout@0.2.0, which"),
    ];
    let preset = preset_with(&user, &user.path("misfit.wasm"), "role = 'critic'");
    for (bytes, advice) in misfits {
        assert_says(user.error(&["plugin", "check", &user.write("misfit.wasm", bytes)]), advice);
        assert_says(user.error(&["ask", "--preset", &preset, QUESTION]), advice);
    }
    let edited = user.write("edited.wasm", renamed("empty", "confidence-hint", "confidence-tint"));
    assert_says(user.error(&["plugin", "check", &edited]), "found confidence-tint); rebuild it with");
    assert_says(user.error(&["plugin", "check", "gone.wasm"]), "there is no file gone.wasm");
    let preset = preset_with(&user, guest("splitter"), "role = 'critic'");
    assert_says(user.error(&["presets", "check", &preset]), "it is a chunker, not an agent");

    // A later minor version only adds, so a plugin that uses none of the additions runs.
    let later = user.write("later.wasm", renamed("empty", "@1.1.0", "@1.7.0"));
    assert_says(user.text(&["plugin", "check", &later]), "It works");
}
