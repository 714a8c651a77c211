//! `inquest map`, and the graph's tools on a machine that lacks the graph's program.

use serde_json::{Value, json};

use crate::kinds::depot;
use crate::user::{User, assert_says, column};

#[test]
fn a_list_is_counted_and_paged_with_the_possible_ones_last() {
    let user = depot();
    user.write(
        "depot/depot/loft.py",
        "from depot.carriers import Pigeon\n\n\ndef release(parcel):\n    Pigeon().collect(parcel)\n",
    );
    let first = user.json(&["map", "callers", "Pigeon.collect", "-n", "1"]);
    assert_eq!(
        (&first["total_resolved"], &first["total_possible"], &first["next_offset"]),
        (&json!(1), &json!(1), &json!(1))
    );
    assert_eq!(
        (column(&first["resolved"], "text"), &first["possible"]),
        (vec!["Pigeon().collect(parcel)"], &json!([]))
    );
    let second = user.json(&["map", "callers", "Pigeon.collect", "--offset", "1"]);
    assert_eq!(
        (column(&second["possible"], "file_path"), &second["next_offset"]),
        (vec!["depot/rounds.py"], &Value::Null)
    );
    assert_says(
        user.text(&["map", "callers", "Pigeon.collect"]),
        "1 call of `Pigeon.collect`, and 1 possible.",
    );
}

#[test]
fn an_ambiguous_name_gets_its_candidates_and_an_unknown_one_an_error() {
    let user = depot();
    let reply = user.json(&["map", "callers", "collect"]);
    assert_eq!(
        column(&reply["candidates"], "symbol"),
        ["Carrier.collect", "Pigeon.collect", "Barge.collect"]
    );
    assert_eq!((&reply["is_ambiguous"], &reply["resolved"]), (&json!(true), &json!([])));
    assert_says(user.error(&["map", "callers", "colect"]), "no definition of `colect`");
    assert_says(user.error(&["map", "callers", "do_round", "extra"]), "a target alone");
}

#[test]
fn the_other_queries_answer() {
    let user = depot();
    for (query, expected) in [
        (&["implementers", "Carrier"][..], "2 implementers of `Carrier`"),
        (&["tests", "HEAVIEST_GRAMS"], "test_light_parcel"),
        (&["path", "book_parcel", "print_label"], "book_parcel → print_label"),
        (&["uses", "DEPOT_REGION"], "depot/settings.py:6"),
        (&["outline", "depot/status.py"], "ParcelStatus.RETURNED"),
    ] {
        assert_says(user.text(&[&["map"], query].concat()), expected);
    }
}

#[test]
fn a_refreshed_map_equals_a_fresh_one() {
    let edit = |user: &User| {
        user.write("depot/depot/rounds.py", "from depot.scales import check_weight as weigh\n\nweigh(1)\n")
    };
    let (refreshed, fresh) = (depot(), depot());
    let before = refreshed.json(&["map", "callers", "check_weight"]);
    edit(&refreshed);
    edit(&fresh);
    let after = refreshed.json(&["map", "callers", "check_weight"]);
    assert_eq!((&before["total_resolved"], &after["total_resolved"]), (&json!(2), &json!(3)));
    assert_eq!(after, fresh.json(&["map", "callers", "check_weight"]));
}

#[test]
fn the_map_answers_the_graphs_commonest_tools_and_says_so() {
    let user = depot();
    let call = |tool: &str, arguments: Value| -> Value {
        let reply: Value =
            serde_json::from_str(&user.text(&["graph", tool, &arguments.to_string()])).unwrap();
        assert_says(&reply["answered_by"], "own map");
        reply
    };
    assert_eq!(call("index_repository", json!({ "repoPath": "." }))["status"], "indexed");
    assert_eq!(call("list_projects", json!({}))["projects"][0]["name"], "depot");
    assert_eq!(call("index_status", json!({ "project": "depot" }))["status"], "ready");
    let found = call("search_graph", json!({ "namePattern": "^check_", "label": "Function" }));
    assert_eq!(
        found["groups"],
        json!([{ "qn_prefix": "depot.depot.scales", "file": "depot/scales.py", "rows": [["check_weight", "Function", "4-8", 2, 0]] }])
    );
    let trace = call("trace_path", json!({ "functionName": "check_weight", "direction": "inbound" }));
    assert_eq!(
        trace["callers"]["groups"],
        json!([{ "qn_prefix": "depot.depot.booking", "file": "depot/booking.py", "rows": [["book_parcel", 1]] }])
    );
    assert_says(
        &call("get_code_snippet", json!({ "qualifiedName": "depot.depot.labels.print_label" }))["source"],
        "return text.upper()",
    );
    assert_eq!(call("search_code", json!({ "pattern": "too heavy" }))["rows"][0][4], json!([7]));
    assert_eq!(
        call("get_architecture", json!({ "aspects": ["languages", "cycles"] }))["not_answered"],
        json!(["cycles"])
    );
    assert_says(user.error(&["graph", "search_graph", r#"{"namePattern": "a{2,1}"}"#]), "no valid regex");
    assert_says(user.error(&["graph", "query_graph", r#"{"query": "MATCH (n) RETURN n"}"#]), "install it");
}
