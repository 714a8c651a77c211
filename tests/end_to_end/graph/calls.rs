//! `inquest graph`: what is sent, what is refused, and the replies that are not taken at their word.

use serde_json::{Value, json};

use super::stand_in::{Replay, graph, graph_error, uninstall};
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says};

fn with_replay() -> (User, Replay) {
    let mut user = User::new();
    let replay = Replay::install(&mut user);
    (user, replay)
}

#[test]
fn either_spelling_reaches_the_program_in_snake_case_and_as_data() {
    let (user, replay) = with_replay();
    replay.answers("search_graph", json!({ "total": 0 }));
    let pattern = "$(touch x); `é` \"q\"";
    for (tool, key) in [("search_graph", "namePattern"), ("codebase_search_graph", "name_pattern")] {
        let arguments = json!({ "project": "p", key: pattern, "limit": 5.0, "label": null });
        assert_eq!(graph(&user, tool, arguments), json!({ "total": 0 }));
        let sent = json!({ "project": "p", "name_pattern": pattern, "limit": 5, "format": "json", "max_output_tokens": 1_000_000 });
        assert_eq!(replay.calls(), [("search_graph".to_owned(), sent)]);
    }
}

#[test]
fn a_call_that_the_program_would_misread_never_reaches_it() {
    let (user, replay) = with_replay();
    for (tool, arguments, advice) in [
        ("serch_graph", "{}", "Did you mean `search_graph`?"),
        ("search_graph", "{\"project\":", "give the arguments as one JSON object"),
        ("search_graph", "[]", "give the arguments as one JSON object"),
        ("search_graph", r#"{"namePatern":"x"}"#, "Did you mean `namePattern`?"),
        ("search_graph", r#"{"namePattern":"x","name_pattern":"y"}"#, "is given twice"),
        ("search_graph", r#"{"namePattern":"(x"}"#, "unclosed"),
        ("search_graph", r#"{"namePattern":"x","query":"y"}"#, "not both"),
        ("search_graph", r#"{"limit":"1"}"#, "`limit`: give a whole number from 1 to 5000"),
        ("search_graph", r#"{"offset":-1}"#, "from 0 up"),
        ("search_graph", r#"{"query":"a\u0000b"}"#, "NUL"),
        ("trace_path", r#"{"functionName":" "}"#, "`functionName` is required"),
        ("trace_path", r#"{"functionName":"f","direction":"up"}"#, "one of: inbound, outbound, both"),
        ("manage_adr", r#"{"mode":"update"}"#, "go together"),
        ("ingest_traces", r#"{"traces":[{"caller":"a"}]}"#, "`callee` is required"),
        ("delete_project", "{}", "`project` is required"),
    ] {
        assert_says(user.error(&["graph", tool, arguments]), advice);
    }
    assert_eq!(replay.calls(), []);
}

#[test]
fn an_error_is_one_at_either_exit_code_and_says_what_ran() {
    let (user, replay) = with_replay();
    for code in [0, 1] {
        replay.refuses("get_graph_schema", json!({ "error": "no such project", "hint": "List them." }), code);
        let message = graph_error(&user, "get_graph_schema", json!({ "project": "p" }));
        assert_says(&message, "no such project. List them.");
        assert_says(&message, &format!("codebase-memory-mcp cli --json get_graph_schema`, exit code {code}"));
    }
}

#[test]
fn the_project_comes_from_the_call_the_preset_the_config_or_the_current_repository() {
    let mut user = shopkeeper();
    let replay = Replay::install(&mut user);
    replay.answers("get_graph_schema", json!({}));
    replay.holds(&[("other", &user.path("other"))]);
    assert_says(user.error(&["graph", "get_graph_schema"]), "shop has no code graph yet");
    replay.holds(&[("other", &user.path("other")), ("here", &user.cwd)]);
    let project = |arguments: &[&str]| {
        user.text(&[&["graph", "get_graph_schema"], arguments].concat());
        replay.calls().pop().unwrap().1["project"].clone()
    };
    assert_eq!(project(&[]), "here");
    user.write("data/config.toml", "[graph]\nproject = 'configured'");
    assert_eq!(project(&[]), "configured");
    let preset =
        user.write("p.toml", user.text(&["presets", "show", "graph"]) + "[graph]\nproject = 'preset'");
    assert_eq!(project(&["--preset", &preset]), "preset");
    assert_eq!(project(&["--preset", &preset, r#"{"project":"given"}"#]), "given");
}

#[test]
fn only_an_exact_name_is_deleted_even_from_a_later_page() {
    let (user, replay) = with_replay();
    replay.answers("delete_project", json!({ "status": "deleted" }));
    replay.answers("list_projects", json!({ "projects": [{ "name": "first" }], "has_more": true }));
    replay.answers_only(
        "list_projects",
        json!({ "offset": 1 }),
        json!({ "projects": [{ "name": "repos-shop" }] }),
    );
    assert_says(graph_error(&user, "delete_project", json!({ "project": "shop" })), "nothing was deleted");
    assert_eq!(replay.called(), ["list_projects"; 2]);
    assert_eq!(graph(&user, "delete_project", json!({ "project": "repos-shop" }))["status"], "deleted");
}

#[test]
fn a_snippet_of_a_changed_file_is_withheld_and_one_that_cannot_be_checked_says_so() {
    let (user, replay) = with_replay();
    let snippet = json!({ "qualified_name": "p.a.f", "file_path": "/srv/p/a.py", "source": "def f(): pass" });
    replay.answers("get_code_snippet", snippet.clone());
    replay.answers("index_status", json!({ "root_path": "/srv/p" }));
    let arguments = json!({ "project": "p", "qualifiedName": "f" });
    assert_says(&graph(&user, "get_code_snippet", arguments.clone())["warnings"], "could not be checked");
    replay.finds_file("a.py", "metadata_match");
    assert_eq!(graph(&user, "get_code_snippet", arguments.clone()), snippet);
    assert_eq!(replay.calls().pop().unwrap().1["paths"], json!(["a.py"]));
    replay.finds_file("a.py", "metadata_changed");
    assert_says(graph_error(&user, "get_code_snippet", arguments), "the graph is stale: a.py has changed");
}

#[test]
fn the_status_of_a_stale_graph_says_so() {
    let (user, replay) = with_replay();
    replay.answers("index_status", json!({ "status": "ready", "root_path": user.cwd }));
    replay.answers("query_graph", json!({ "rows": [["a.py"]] }));
    for (freshness, stale) in [("metadata_match", Value::Null), ("missing", json!(true))] {
        replay.finds_file("a.py", freshness);
        assert_eq!(graph(&user, "index_status", json!({ "project": "p" }))["stale"], stale);
    }
}

#[test]
fn a_missing_default_branch_is_a_warning_and_a_missing_named_one_an_error() {
    let (user, replay) = with_replay();
    replay.holds(&[("p", &user.cwd)]);
    replay.answers("detect_changes", json!({ "base": "main", "changed_files": [] }));
    assert_says(&graph(&user, "detect_changes", json!({ "project": "p" }))["warnings"], "no branch `main`");
    let named = json!({ "project": "p", "since": "main" });
    assert_says(graph_error(&user, "detect_changes", named), "the ref is unknown");
}

#[test]
fn a_long_reply_is_cut_at_a_row_and_marked_and_a_secret_is_masked() {
    let (user, replay) = with_replay();
    let secret = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    let rows: Vec<Value> = (0..500).map(|row| json!([format!("token = \"{secret}\""), row])).collect();
    replay.answers("query_graph", json!({ "rows": rows, "total": 500 }));
    let arguments = json!({ "project": "p", "query": "MATCH (n) RETURN n" });
    let whole = graph(&user, "query_graph", arguments.clone());
    assert_eq!((&whole["rows"][499][1], &whole["truncated"]), (&json!(499), &Value::Null));
    assert!(!whole.to_string().contains(&secret));

    user.write("data/config.toml", "[graph]\nmax_chars = 1000");
    let cut = graph(&user, "query_graph", arguments);
    assert_eq!((&cut["total"], &cut["truncated"]), (&json!(500), &json!(true)));
    assert_says(&cut["warnings"], "to 1000 characters]");
    let kept = cut["rows"].as_array().unwrap();
    assert_eq!(kept[..], whole["rows"].as_array().unwrap()[..kept.len()]);
    assert!((900..=1000).contains(&cut["rows"].to_string().chars().count()));
}

#[test]
fn without_the_program_only_what_needs_it_fails() {
    let mut user = shopkeeper();
    uninstall(&mut user);
    let commands: [&[&str]; 3] = [
        &["graph", "get_graph_schema"],
        &["ask", "--preset", "graph", QUESTION],
        &["mcp", "--preset", "graph"],
    ];
    for command in commands {
        assert_says(user.error(command), "install it from https://github.com/DeusData/codebase-memory-mcp");
    }
    assert_eq!(user.json(&["repos"])["repositories"], json!([]));
    assert_eq!(user.json(&["ask", QUESTION])["found"], true);
    assert_says(user.text(&["doctor"]), "✓ codebase-memory-mcp is not installed");
    user.write("data/config.toml", "[graph]\ncli_path = 'tools/absent'");
    assert_says(user.error(&["doctor"]), "1 fault to mend");
}

#[test]
fn a_program_in_the_current_folder_is_not_run_through_a_relative_path_entry() {
    let (mut user, replay) = with_replay();
    user.set("PATH", "bin");
    assert_says(user.error(&["graph", "get_graph_schema"]), "cannot find the program");
    replay.holds(&[]);
    user.set("INQUEST_GRAPH_CLI", "bin/codebase-memory-mcp");
    assert_eq!(graph(&user, "list_projects", json!({}))["projects"], json!([]));
}

#[test]
fn doctor_gives_the_version_and_says_whether_a_daemon_would_help() {
    let (user, replay) = with_replay();
    replay.prints(&["--version"], "codebase-memory-mcp 1.2.3\n", 0);
    replay.holds(&[]);
    for (code, advice) in [(1, "daemon start` keeps one warm"), (0, "its daemon is warm")] {
        replay.prints(&["daemon", "status"], "", code);
        let report = user.text(&["doctor"]);
        assert_says(&report, "✓ codebase-memory-mcp 1.2.3");
        assert_says(&report, advice);
    }
}
