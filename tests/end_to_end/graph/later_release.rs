//! Releases of the program from 0.11 on, and replies in a shape that no known release has.

use serde_json::json;

use super::agents::ask;
use super::stand_in::{Replay, graph, graph_error, install_python};
use crate::shop::shopkeeper;
use crate::user::assert_says;

#[test]
fn a_release_that_prints_short_text_by_default_gives_whole_json() {
    let mut user = shopkeeper();
    let root = user.cwd.clone();
    install_python(&mut user, "later_release.py", &root);
    let call = |tool, arguments| graph(&user, tool, arguments);
    assert_eq!(call("list_projects", json!({ "includeDetails": true }))["projects"][0]["nodes"], 7);
    assert_eq!(call("manage_adr", json!({}))["content"], "We keep cents.");
    assert_eq!(call("get_code_snippet", json!({ "qualifiedName": "Cart" }))["source"], "class Cart: ...");
    assert_eq!(call("query_graph", json!({ "query": "MATCH (f) RETURN f" }))["rows"][299][0], "f299.py");
    assert_eq!(call("detect_changes", json!({}))["changed_files"][299], "f299.py");
    for tool in ["index_status", "detect_changes"] {
        assert_says(&call(tool, json!({}))["warnings"], "The graph is stale: f100.py");
    }
    user.git(&["config", "filter.strip.clean", "./strip.sh"]);
    assert_says(graph_error(&user, "detect_changes", json!({})), "the git setting `filter.strip.clean`");
}

#[test]
fn a_missing_list_is_never_read_as_an_empty_one() {
    let mut user = shopkeeper();
    let replay = Replay::install(&mut user);
    replay.prints(&["--version"], "codebase-memory-mcp 3.0.0\n", 0);
    replay.answers("list_projects", json!({ "text": "projects: 1" }));
    let message = graph_error(&user, "get_graph_schema", json!({}));
    assert_says(message, "codebase-memory-mcp 3.0.0 answered list_projects with no list `projects`");

    replay.holds(&[("p", &user.cwd)]);
    replay.answers("trace_path", json!({ "inbound": [] }));
    assert_says(&ask(&user, "who calls round_half_up?").0["known_gaps"], "with no list `callers`");

    replay.answers("index_status", json!({ "root_path": user.cwd }));
    replay.answers("query_graph", json!({ "rows": [["a.py"]] }));
    for coverage in [json!({ "text": "paths: 1" }), json!({ "paths": [], "path_has_more": true })] {
        replay.answers("check_index_coverage", coverage);
        assert_says(&graph(&user, "index_status", json!({}))["warnings"], "could not be checked");
    }
}

#[test]
fn git_is_not_run_for_a_project_whose_folder_is_unknown() {
    let mut user = shopkeeper();
    let replay = Replay::install(&mut user);
    replay.answers("detect_changes", json!({}));
    for (projects, refusal) in
        [(json!([]), "there is no project `p`"), (json!([{ "name": "p" }]), "gave no folder")]
    {
        replay.answers("list_projects", json!({ "projects": projects }));
        assert_says(graph_error(&user, "detect_changes", json!({ "project": "p" })), refusal);
        assert_eq!(replay.called(), ["list_projects"]);
    }
}
