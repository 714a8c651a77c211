//! MCP over HTTP, and what a remote caller can reach through it.

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use super::client::Client;
use super::host::Host;
use crate::model::Model;
use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{assert_says, column};

const HEADERS: [(&str, &str); 3] = [
    ("content-type", "application/json"),
    ("accept", "application/json, text/event-stream"),
    ("mcp-protocol-version", "2025-06-18"),
];

fn message(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()
}

pub fn request(host: &Client, method: &str, params: Value) -> Value {
    let response = host.send("POST", "/mcp", &HEADERS, &message(method, params));
    let reply = response.events().pop().map_or_else(|| response.ok(), |(_, reply)| reply);
    assert!(reply["result"].is_object(), "{reply}");
    reply["result"].clone()
}

/// The tool's text, or that of its error.
pub fn call(host: &Client, name: &str, arguments: Value) -> Result<String, String> {
    let result = request(host, "tools/call", json!({ "name": name, "arguments": arguments }));
    let text = result["content"][0]["text"].as_str().unwrap().to_owned();
    if result["isError"] == true { Err(text) } else { Ok(text) }
}

#[test]
fn tools_reach_registered_repositories_and_named_presets_alone() {
    let user = shopkeeper();
    let private =
        user.write("private/plans.md", "# Plans\n\nTax is to be rounded down.\n").replace("/plans.md", "");
    let preset = user.write("shop/theirs.toml", user.text(&["presets", "show", "offline"]));
    let host = Host::with_shop(&user);
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    assert_eq!(request(&host, "initialize", hello)["serverInfo"]["name"], "inquest");
    assert!(column(&request(&host, "tools/list", json!({}))["tools"], "name").contains(&"ask"));

    assert_says(call(&host, "search", json!({ "query": "round tax", "repo": "shop" })).unwrap(), TAX_LINE);
    assert_says(call(&host, "ask", json!({ "question": QUESTION })).unwrap(), "shop/pricing.py");
    for repo in [private.clone(), format!("file://{private}")] {
        call(&host, "search", json!({ "query": "round tax", "repo": repo })).unwrap_err();
    }
    assert_says(
        call(&host, "ask", json!({ "question": QUESTION, "preset": preset })).unwrap_err(),
        "no preset",
    );
}

#[test]
fn the_ask_token_cannot_change_the_graph_by_a_tool_or_a_preset() {
    let mut user = shopkeeper();
    user.set("INQUEST_TOKEN", "full-secret");
    user.set("INQUEST_ASK_TOKEN", "ask-secret");
    // Any program will do, since a refused call never starts it.
    user.set("INQUEST_GRAPH_CLI", "false");
    user.text(&["index", "--no-vectors"]);
    let writer =
        user.text(&["presets", "show", "graph"]).replace("\"graph\"]", "\"graph\", \"graph_write\"]");
    user.write("data/presets/writer.toml", writer);
    let mut host = Host::start(&user, &[]);
    for (token, may_change) in [("full-secret", true), ("ask-secret", false)] {
        host.token = Some(token.into());
        let tools = request(&host, "tools/list", json!({}));
        let names = column(&tools["tools"], "name");
        assert!(names.contains(&"codebase_search_graph"));
        assert_eq!(names.contains(&"codebase_delete_project"), may_change);
        let refusal = call(&host, "codebase_index_repository", json!({ "repoPath": user.cwd })).unwrap_err();
        assert_eq!(refusal.contains("exit code"), may_change, "{refusal}");
        let asked =
            host.post("/api/query", json!({ "question": QUESTION, "repo_name": "shop", "preset": "writer" }));
        assert_eq!(asked.status, if may_change { 200 } else { 403 }, "{asked:?}");
    }
    host.token = Some("full-secret".into());
    let outside =
        call(&host, "codebase_index_repository", json!({ "repoPath": user.path("data") })).unwrap_err();
    assert!(!outside.contains("exit code"), "{outside}");
}

#[test]
fn a_client_that_goes_away_cancels_its_call() {
    let (user, model) = Model::scripted(|_| Reply::stall());
    let host = Host::with_shop(&user);
    let ask = message(
        "tools/call",
        json!({ "name": "ask", "arguments": { "question": QUESTION, "preset": "fast" } }),
    );
    let client = host.begin("POST", "/mcp", &HEADERS, &ask);
    model.0.wait_for_requests(1);
    drop(client);
    model.0.wait_until_abandoned();
    assert_eq!(host.get("/api/conversations").ok()["conversations"], json!([]));
}
