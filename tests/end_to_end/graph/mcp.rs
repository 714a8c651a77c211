//! `inquest mcp`.

use std::process::Command;

use serde_json::{Value, json};

use super::client::Client;
use super::stand_in::{Replay, beside_tests, install, uninstall};
use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{User, assert_says, column, succeeded};

const OWN: [&str; 9] =
    ["ask", "search", "grep", "map", "read", "history", "why", "review", "list_repositories"];

fn hinted<'a>(tools: &'a Value, hint: &str, value: bool) -> Vec<&'a str> {
    let tools = tools.as_array().unwrap().iter().filter(|tool| tool["annotations"][hint] == value);
    tools.map(|tool| tool["name"].as_str().unwrap().trim_start_matches("codebase_")).collect()
}

#[test]
fn the_official_client_lists_and_calls_the_tools_in_both_eras_of_the_protocol() {
    let python =
        std::env::var("TEST_MCP_PYTHON").expect("source tests/needs/mcp-client.sh, as tests/run does");
    let mut user = shopkeeper();
    user.set("INQUEST_EMBEDDINGS", "off");
    let replay = Replay::install(&mut user);
    replay.holds(&[("the-shop", &user.cwd)]);
    replay.answers("trace_path", json!({ "callers_total": 0 }));
    let (calls, expected): (Vec<_>, Vec<_>) = [
        ("ask", json!({ "question": QUESTION }), format!("6: {TAX_LINE}")),
        ("search", json!({ "query": "parcel weight" }), "shop/shipping.py:1-3 parcel_weight".into()),
        (
            "read",
            json!({ "path": "shop/pricing.py", "startLine": 6, "endLine": 6 }),
            format!("6-6 of 8 6: {TAX_LINE}"),
        ),
        (
            "history",
            json!({ "path": "shop/pricing.py" }),
            "2026-01-07 Test: Round tax to the nearest cent".into(),
        ),
        ("list_repositories", json!({}), "shop: 7 files (python".into()),
        ("codebase_trace_path", json!({ "functionName": "levy_for" }), r#"{"callers_total":0}"#.into()),
        ("codebase_delete_project", json!({ "project": "shop" }), "nothing was deleted".into()),
    ]
    .map(|(tool, arguments, says)| (json!([tool, arguments]), says))
    .into_iter()
    .unzip();

    for mode in ["legacy", "2026-07-28", "auto"] {
        let inquest = user.command(&[]);
        let mut command = Command::new(&python);
        command.env_clear().envs(inquest.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.current_dir(&user.cwd).arg(beside_tests("official_client.py")).arg(inquest.get_program());
        let printed = succeeded(command.args([mode, &json!(calls).to_string()]).output().unwrap());
        let seen: Value = serde_json::from_str(&printed).unwrap();

        let names = column(&seen["tools"], "name");
        assert_eq!((&names[..OWN.len()], names.len()), (&OWN[..], OWN.len() + 14));
        let changing = ["index_repository", "manage_adr", "ingest_traces", "delete_project"];
        assert_eq!(hinted(&seen["tools"], "readOnlyHint", false), changing);
        assert_eq!(hinted(&seen["tools"], "destructiveHint", true), ["manage_adr", "delete_project"]);
        for (place, says) in expected.iter().enumerate() {
            assert_says(seen["results"][place]["content"][0]["text"].as_str().unwrap(), says);
            assert_eq!(seen["results"][place]["isError"], place == 6);
        }
        // Steps that follow each other closely are skipped, so which ones are told depends on the machine.
        let progress = seen["progress"].to_string();
        assert!(progress.contains("Indexing shop") || progress.contains("Running the"), "{progress}");
        // A client that is pinned to the later era has no handshake in which to be told.
        if mode != "2026-07-28" {
            assert!(seen["instructions"].as_str().unwrap().ends_with(inquest_graph::PROMPT_CARD.trim_end()));
        }
    }
}

#[test]
fn without_the_program_its_own_tools_are_listed_and_bad_calls_say_what_to_do() {
    let mut user = shopkeeper();
    uninstall(&mut user);
    let preset = user.write("shop/theirs.toml", user.text(&["presets", "show", "offline"]));
    let outside = user.write("outside.txt", "private");
    let mut client = Client::start(&user, &[]);
    assert_eq!(column(&client.tools(), "name")[..OWN.len()], OWN);
    assert!(!client.instructions.contains("codebase_"));
    for (tool, arguments, advice) in [
        ("codebase_get_graph_schema", json!({ "project": "p" }), "install it"),
        ("ask", json!({}), "`question` is required"),
        ("ask", json!({ "question": QUESTION, "preset": preset }), "there is no preset"),
        ("search", json!({ "query": "tax", "limit": 0 }), "from 1 to 50"),
        ("read", json!({ "path": "../outside.txt" }), "has no file"),
        ("read", json!({ "path": outside }), "has no file"),
        ("read", json!({ "path": "shop/money.py", "startLine": 9 }), "has 2 lines"),
        ("history", json!({}), "give `path`, `query` or both"),
    ] {
        assert_says(client.error(tool, arguments), advice);
    }
    assert_says(&client.request("tools/call", json!({ "name": "serch" }))["error"], "Did you mean `search`?");
    assert_eq!(client.notifications, Vec::<Value>::new(), "no call asked for progress");
}

#[test]
fn a_session_sees_edits_and_can_follow_up() {
    let user = shopkeeper();
    let mut client = Client::start(&user, &[]);
    let answer = client.text("ask", json!({ "question": "what does total_with_tax do?" }));
    let session = answer.split("sessionId ").nth(1).unwrap().split(';').next().unwrap();
    let next = client.text("ask", json!({ "question": "who calls it?", "sessionId": session }));
    assert_says(next, "Called by shop/orders.py:5 place_order");
    assert_says(client.text("history", json!({ "query": "rounding of tax" })), "Invoices were a cent off");

    let path =
        user.write("shop/long.txt", (1..=500).map(|line| format!("line {line}\n")).collect::<String>());
    let page = client.text("read", json!({ "path": path, "start_line": 2 }));
    assert!(
        page.starts_with("long.txt:2-401 of 500\n2: line 2\n") && page.ends_with("\n401: line 401"),
        "{page}"
    );
}

#[test]
fn a_read_only_server_neither_lists_nor_runs_what_changes_the_graph() {
    let mut user = User::new();
    let replay = Replay::install(&mut user);
    replay.answers("manage_adr", json!({ "content": "Decided." }));
    let mut client = Client::start(&user, &["--read-only"]);
    let tools = client.tools();
    assert_eq!((column(&tools, "name").len(), hinted(&tools, "readOnlyHint", true).len()), (20, 20));
    for (tool, arguments) in [
        ("codebase_index_repository", json!({ "repoPath": "." })),
        ("codebase_delete_project", json!({ "project": "p" })),
        ("codebase_ingest_traces", json!({ "project": "p", "traces": [{ "caller": "a", "callee": "b" }] })),
        ("codebase_manage_adr", json!({ "project": "p", "mode": "update", "content": "x" })),
    ] {
        assert_says(client.error(tool, arguments), "may only read");
    }
    assert_eq!(replay.calls(), []);
    assert_says(client.text("codebase_manage_adr", json!({ "project": "p" })), "Decided.");
}

#[test]
fn a_silent_call_still_reports_rising_progress() {
    let mut user = User::new();
    install(&mut user, "sleep 6; echo '{\"structuredContent\":{}}'");
    let mut client = Client::start(&user, &[]);
    client.request(
        "tools/call",
        json!({ "name": "codebase_list_projects", "_meta": { "progressToken": "t" } }),
    );
    let figures: Vec<f64> =
        client.notifications.iter().map(|n| n["params"]["progress"].as_f64().unwrap()).collect();
    assert!(figures.len() >= 2 && figures.is_sorted_by(|a, b| a < b), "{figures:?}");
}

#[test]
fn the_graphs_tools_and_their_card_stay_small() {
    let mut user = User::new();
    install(&mut user, "");
    let mut tools = Client::start(&user, &[]).tools().as_array().unwrap()[OWN.len()..].to_vec();
    for tool in &mut tools {
        tool.as_object_mut().unwrap().remove("annotations");
    }
    assert_eq!((tools.len(), inquest_graph::PROMPT_CARD.lines().count()), (14, 6));
    let size = json!(tools).to_string().len();
    assert!(size < 5_600, "{size}");
}
