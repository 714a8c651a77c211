//! What a remote caller can and cannot reach through the MCP server.

use std::os::unix::net::UnixStream;

use inquest_engine::{Engine, Overrides, Settings};
use inquest_guests::GUESTS;
use inquest_mcp::Server;
use inquest_operations::{Caller, Context, Origin};
use serde_json::{Value, json};

use super::client::Client;
use super::stand_in::Replay;
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says, column};

/// The shop is registered. The program also has a graph of a folder that is not.
fn connect(may_change: bool) -> (User, Replay, Client) {
    let mut user = shopkeeper();
    let replay = Replay::install(&mut user);
    user.text(&["index", "--no-vectors"]);
    user.write("private/plan.py", "def plan(): pass\n");
    replay.holds(&[("private-shop", &user.path("private")), ("the-shop", &user.cwd)]);

    let mut settings = Settings::load(Overrides::default()).unwrap();
    (settings.home, settings.config_dir, settings.provider) = (user.path("data"), user.path("data"), None);
    settings.cache = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    settings.graph =
        inquest_graph::Settings { cli_path: user.path("bin/codebase-memory-mcp"), ..Default::default() };
    let (near, far) = UnixStream::pair().unwrap();
    far.set_nonblocking(true).unwrap();
    std::thread::spawn(move || {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let engine = Engine::open(settings, &GUESTS).await.unwrap();
            let server = Server::new(Context::new(engine, Caller { origin: Origin::Network, may_change }));
            let (input, output) = tokio::net::UnixStream::from_std(far).unwrap().into_split();
            server.serve_lines(input, output).await.unwrap();
        });
    });
    (user, replay, Client::over(near.try_clone().unwrap(), near))
}

#[test]
fn repositories_and_presets_go_by_registered_name_alone() {
    let (user, _replay, mut client) = connect(false);
    assert_says(client.text("read", json!({ "path": "shop/money.py" })), "def round_half_up");
    assert_says(client.text("search", json!({ "repo": "shop", "query": "levy" })), "shop/levies.py");
    assert_eq!(client.text("list_repositories", json!({})), "shop: 7 files (python, markdown)");
    for path in [user.path("private"), user.cwd.clone()] {
        assert_says(
            client.error("search", json!({ "repo": path, "query": "plan" })),
            "no repository is called",
        );
    }
    let graph = user.text(&["presets", "show", "graph"]);
    let file =
        user.write("data/presets/writer.toml", graph.replace("\"graph\"]", "\"graph\", \"graph_write\"]"));
    for (preset, refusal) in [
        (&*file, "there is no preset"),
        ("../presets/writer", "there is no preset"),
        ("writer", "may only read"),
    ] {
        assert_says(client.error("ask", json!({ "question": QUESTION, "preset": preset })), refusal);
    }
}

#[test]
fn only_the_graphs_of_registered_repositories_can_be_seen() {
    let (user, replay, mut client) = connect(false);
    replay.answers("get_graph_schema", json!({}));
    let listed: Value =
        serde_json::from_str(&client.text("codebase_list_projects", json!({ "limit": 1 }))).unwrap();
    assert_eq!((column(&listed["projects"], "name"), &listed["has_more"]), (vec!["the-shop"], &json!(false)));
    for project in [Value::Null, json!("shop"), json!("the-shop")] {
        client.text("codebase_get_graph_schema", json!({ "project": project }));
        assert_eq!(replay.calls().pop().unwrap().1["project"], "the-shop");
    }
    for project in [json!("private-shop"), json!(user.path("private"))] {
        assert_says(
            client.error("codebase_get_graph_schema", json!({ "project": project })),
            "there is no repository",
        );
        assert_eq!(replay.called(), ["list_projects"]);
    }
    replay.refuses("get_graph_schema", json!({ "error": "gone", "available_projects": ["private-shop"] }), 1);
    assert!(!client.error("codebase_get_graph_schema", json!({})).contains("private"));
    assert_says(client.error("codebase_index_repository", json!({ "repoPath": "shop" })), "may only read");
}

#[test]
fn a_caller_who_may_change_the_graph_is_still_kept_to_those_repositories() {
    let (user, replay, mut client) = connect(true);
    let across =
        |target| json!({ "repoPath": "shop", "mode": "cross-repo-intelligence", "targetProjects": [target] });
    for (tool, arguments) in [
        ("codebase_index_repository", json!({ "repoPath": user.path("private") })),
        ("codebase_index_repository", json!({ "repoPath": user.path("shop/../private") })),
        ("codebase_index_repository", json!({ "repoPath": "shop", "name": "private-shop" })),
        ("codebase_index_repository", across("*")),
        ("codebase_delete_project", json!({ "project": "private-shop" })),
    ] {
        client.error(tool, arguments);
    }
    assert_eq!(replay.called(), ["list_projects"; 2]);
    replay.answers("index_repository", json!({}));
    replay.answers("delete_project", json!({}));
    client.text("codebase_index_repository", json!({ "repoPath": "shop" }));
    assert_eq!(
        replay.calls(),
        [("index_repository".to_owned(), json!({ "repo_path": user.cwd, "format": "json" }))]
    );
    client.text("codebase_delete_project", json!({ "project": "the-shop" }));
}
