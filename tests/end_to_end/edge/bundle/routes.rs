//! MCP on a bundle, and what a bundle says when it cannot do something.

use serde_json::json;

use super::built::{build, up};
use super::post_office::post_office;
use crate::history::mailer::{GATEWAY, PAUSE};
use crate::server::host::Host;
use crate::server::mcp::{call, request};
use crate::user::{assert_says, column};

#[test]
fn its_tools_are_the_hosts_and_say_the_same() {
    let mut user = post_office();
    user.set("INQUEST_EMBEDDINGS", "off");
    build(&user, &["--bundle", "."]);
    let (edge, host) = (up(&user, &[]), Host::start(&user, &[]));
    let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    assert_eq!(request(&edge.client, "initialize", hello)["protocolVersion"], "2025-06-18");
    let initialized = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    assert_eq!(edge.client.post("/mcp", initialized).status, 202);

    let calls = [
        ("ask", json!({ "question": PAUSE, "repo": "mailer" })),
        ("search", json!({ "query": "stamp fee" })),
        ("grep", json!({ "pattern": "GRAMS", "ignoreCase": true })),
        ("map", json!({ "query": "outline", "target": "stamps.py" })),
        ("read", json!({ "path": "sender.py", "startLine": 4 })),
        ("history", json!({ "path": "sender.py" })),
        ("why", json!({ "path": "sender.py", "startLine": 7 })),
        ("list_repositories", json!({})),
    ];
    assert_eq!(
        column(&request(&edge.client, "tools/list", json!({}))["tools"], "name"),
        calls.each_ref().map(|(name, _)| *name)
    );
    let without_ids = |text: String| text.split("; sessionId").next().unwrap().to_owned();
    for (name, arguments) in calls {
        let ours = call(&edge.client, name, arguments.clone()).map(without_ids).unwrap();
        assert_eq!(ours, call(&host, name, arguments).map(without_ids).unwrap());
    }
    assert_says(call(&edge.client, "ask", json!({ "question": PAUSE })).unwrap(), GATEWAY);
    assert_says(
        call(&edge.client, "read", json!({ "pth": "sender.py" })).unwrap_err(),
        "Did you mean `path`?",
    );
    let review = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "review" } });
    assert_eq!(edge.client.post("/mcp", review).ok()["error"]["code"], -32602);
    assert_eq!(edge.client.send("POST", "/mcp", &[], "{").status, 400);

    let guarded = up(&user, &[("public", "false"), ("token", "a-token")]);
    assert_says(guarded.client.post("/mcp", json!({})).refusal(401), "Authorization: Bearer");
}

#[test]
fn what_it_cannot_do_is_named() {
    let user = post_office();
    build(&user, &["--bundle", "."]);
    let edge = up(&user, &[]);
    let client = &edge.client;
    assert_eq!(
        client.get("/api/repositories").ok()["repositories"][0]["location"],
        "https://github.com/example/mailer"
    );
    assert_says(client.post("/api/review", json!({})).refusal(404), "cannot review a change");
    assert_says(client.post("/api/diff", json!({ "staged": true })).refusal(422), "no work tree");
    assert_says(
        client.post("/api/query", json!({ "question": PAUSE, "rev": "v1.0.0" })).refusal(422),
        "leave out `rev`",
    );
    assert_says(
        client.post("/api/search", json!({ "query": "fee", "repo_name": "maler" })).refusal(404),
        "Did you mean `mailer`?",
    );
    assert_says(
        client.get("/api/repositories/mailer/file?path=../catalogue.json").refusal(404),
        "has no file",
    );
    assert_says(
        client.post("/api/query", json!({ "question": "what changed in 1.1.1?" })).ok(),
        "on another branch",
    );
}
