//! Holds the wrapper to calls that were recorded from the real program, and to its own schemas.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use inquest_graph::signature::{self, Kind, Parameter};
use inquest_graph::{TOOLS, Tool};
use serde_json::{Value, json};

use super::agents::ask;
use super::stand_in::Replay;
use crate::user::{User, assert_says};

/// Recorded calls that are refused before the tool runs, by the end of their name.
const REFUSED: [(&str, &str); 20] = [
    (".missing_argument", "is required"),
    ("delete_project.missing_project", "is required"),
    ("ingest_traces.missing_project", "cannot be empty"),
    ("ingest_traces.unknown_project", "cannot be empty"),
    (".missing_project", "has no code graph yet"),
    ("delete_project.name_suffix", "nothing was deleted"),
    ("delete_project.unknown_project", "nothing was deleted"),
    ("detect_changes.unknown_project", "there is no project"),
    ("get_architecture.bad_aspect", "give one of"),
    ("index_repository.cross_repo_missing_targets", "go together"),
    ("index_repository.persistence", "there is no argument"),
    ("index_repository.unknown_mode", "give one of"),
    ("manage_adr.sections_argument_refused", "there is no argument"),
    ("manage_adr.update_without_content", "go together"),
    ("process.unknown_tool", "there is no graph tool"),
    ("search_graph.bad_regex", "unclosed"),
    ("search_graph.semantic_not_array", "give an array"),
    ("search_graph.wrong_type_ignored", "give a whole number"),
    ("trace_path.bad_direction", "give one of"),
    ("trace_path.data_flow_parameter_ignored", "there is no argument"),
];

/// Recorded successes that are turned into errors.
const TRAPS: [(&str, &str); 4] = [
    ("detect_changes.unknown_ref", "`no-such-branch` shares with HEAD"),
    ("get_code_snippet.ambiguous", "repos-sample.web.checkout.validate (web/checkout.ts)"),
    ("get_code_snippet.stale", "the graph is stale: shop/pricing.py"),
    ("trace_path.ambiguous", "repos-sample.shop.orders.validate (shop/orders.py)"),
];

/// Recorded successes that get a warning.
const WARNED: [(&str, &str); 3] = [
    ("ingest_traces.ok", "not stored"),
    ("query_graph.max_rows_json", "raise `maxRows`"),
    ("trace_path.truncated_without_cursor_json", "raise `limit`"),
];

/// Their input is not what the wrapper would ever send: it is malformed, or in camelCase.
const MISSPELT: [&str; 3] =
    ["process.stdin_malformed", "index_repository.camel_case_argument", "search_graph.camel_case_ignored"];

fn shared(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/codebase-memory").join(file)
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap_or_else(|error| panic!("{path:?}: {error}"))).unwrap()
}

fn recording(case: &str) -> Value {
    read(&shared(&format!("transcripts/{case}.json")))
}

/// One that answers whatever the arguments are.
fn any_input(case: &str) -> Value {
    let mut recording = recording(case);
    recording["stdin"] = Value::Null;
    recording
}

fn entry(table: &[(&str, &'static str)], case: &str) -> Option<&'static str> {
    table.iter().find(|(end, _)| case.ends_with(end)).map(|(_, says)| *says)
}

fn in_camel_case(tool: &str, stdin: &str) -> String {
    let given: serde_json::Map<String, Value> = serde_json::from_str(stdin).unwrap_or_default();
    let parameters = Tool::named(tool).map_or(&[][..], |tool| tool.parameters);
    let spell = |key: String| {
        parameters.iter().find(|known| known.key() == key).map_or(key, |known| known.name.into())
    };
    let arguments =
        given.into_iter().filter(|(key, _)| key != "format").map(|(key, value)| (spell(key), value));
    Value::Object(arguments.collect()).to_string()
}

/// Returns whether the call succeeded.
fn replay_case(case: &str, tool: &str, recorded: &Value) -> bool {
    let mut user = User::new();
    let replay = Replay::install(&mut user);
    replay.add(&recording("list_projects.ok"));
    if case == "delete_project.ok" {
        replay.holds(&[("shop-e59586e5ba97", Path::new("/repos/sample"))]);
    }
    replay.add(&any_input(if case.ends_with("stale") {
        "check_index_coverage.stale"
    } else {
        "check_index_coverage.ok"
    }));
    replay.add(recorded);
    let arguments = in_camel_case(tool, recorded["stdin"].as_str().unwrap_or_default());
    let command = ["graph", &format!("codebase_{tool}"), &arguments];
    if let Some(says) = entry(&REFUSED, case) {
        assert_says(user.error(&command), says);
        assert!(!replay.called().contains(&tool.to_owned()));
        return false;
    }
    let envelope: Value = serde_json::from_str(recorded["stdout"].as_str().unwrap()).unwrap_or_default();
    if let Some(says) = entry(&TRAPS, case) {
        assert_says(user.error(&command), says);
        return false;
    }
    if envelope["isError"] != false {
        let (message, body) = (user.error(&command), &envelope["structuredContent"]);
        let stderr = recorded["stderr"].as_str().unwrap().lines().next_back();
        let said = body["error"].as_str().or(body["hint"].as_str()).or(stderr).unwrap();
        assert!(message.contains(said.trim_end_matches('.')), "{message}");
        assert!(
            message.contains(&format!("cli --json {tool}`")) && message.contains("exit code 1"),
            "{message}"
        );
        return false;
    }
    let mut reply: Value = serde_json::from_str(&user.text(&command)).unwrap();
    let added = ["warnings", "stored"].map(|key| reply.as_object_mut().unwrap().shift_remove(key));
    if let Some(says) = entry(&WARNED, case) {
        assert_says(json!(added), says);
    }
    let plain = json!({ "text": envelope["content"][0]["text"] });
    assert_eq!(&reply, envelope.get("structuredContent").unwrap_or(&plain));
    true
}

#[test]
#[ignore = "needs ../shared/codebase-memory, the recordings of the real program"]
fn every_recorded_call_is_answered_refused_or_reported() {
    let (mut succeeded, mut failed, mut count) = (BTreeSet::new(), BTreeSet::new(), 0);
    for file in std::fs::read_dir(shared("transcripts")).unwrap() {
        let recorded = read(&file.unwrap().path());
        let case = recorded["case"].as_str().unwrap();
        let words: Vec<&str> =
            recorded["argv"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        if let [_, "cli", "--json", tool] = words[..]
            && tool != "check_index_coverage"
            && !MISSPELT.contains(&case)
        {
            println!("{case}");
            count += 1;
            if replay_case(case, tool, &recorded) { &mut succeeded } else { &mut failed }
                .insert(tool.to_owned());
        }
    }
    println!("{count} recordings");
    assert_eq!(succeeded, TOOLS.iter().map(|tool| tool.name.to_owned()).collect());
    assert!(failed.is_superset(&succeeded), "{failed:?}");
}

#[test]
#[ignore = "needs ../shared/codebase-memory, the recordings of the real program"]
fn the_recorded_callers_become_verified_evidence() {
    let mut user = User::new();
    let replay = Replay::install(&mut user);
    user.git(&["init", "sample"]);
    user.cwd = user.path("sample");
    user.git(&["am", shared("sample-history.mbox").to_str().unwrap()]);
    replay.holds(&[("repos-sample", &user.cwd)]);
    replay.add(&recording("trace_path.inbound_json"));
    replay.add(&any_input("check_index_coverage.stale"));
    let (reply, places) = ask(&user, "what breaks if I change add_tax?");
    let expected = [
        "Called by shop/pricing.py:19",
        "Affects shop/orders.py:17",
        "Affects shop/api.py:12",
        "Tested by tests/test_pricing.py:5",
    ];
    assert_eq!(places, expected);
    assert_says(&reply["known_gaps"], "stale or incomplete for shop/pricing.py");
}

/// Whatever passes our check must fit theirs.
fn assert_fits(ours: &[Parameter], theirs: &Value, place: &str) {
    for needed in theirs["required"].as_array().into_iter().flatten().filter(|key| *key != "project") {
        assert!(ours.iter().any(|ours| ours.required && *needed == ours.key()), "{place} needs {needed}");
    }
    for parameter in ours {
        let (key, mut kind) = (parameter.key(), parameter.kind);
        let (mut theirs, place) = (&theirs["properties"][&key], format!("{place}.{key}"));
        assert_eq!(signature::schema(ours)["properties"][parameter.name]["type"], theirs["type"], "{place}");
        if let Kind::List(item) = kind {
            (kind, theirs) = (*item, &theirs["items"]);
        }
        match kind {
            Kind::Choice(choices) => {
                let set =
                    |list: &Value| BTreeSet::from_iter(list.as_array().unwrap().iter().map(Value::to_string));
                assert_eq!(set(&json!(choices)), set(&theirs["enum"]), "{place}");
            }
            Kind::Count(least, most) => {
                let bound = |key: &str| theirs[key].as_u64().map(|bound| bound as u32);
                assert!(
                    bound("minimum") <= Some(least) && bound("maximum").is_none_or(|b| most <= b),
                    "{place}"
                );
            }
            Kind::Record(fields) => assert_fits(fields, theirs, &place),
            _ => assert_eq!(theirs["enum"], Value::Null, "{place}"),
        }
    }
}

#[test]
#[ignore = "needs ../shared/codebase-memory, the real program's schemas"]
fn our_schemas_are_a_subset_of_the_programs() {
    let theirs = read(&shared("tool-schemas.json"));
    for tool in &TOOLS {
        let same = theirs["tools"].as_array().unwrap().iter().find(|other| other["name"] == tool.name);
        assert_fits(tool.parameters, &same.expect(tool.name)["inputSchema"], tool.name);
    }
}
