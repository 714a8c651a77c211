//! The edge's routes, and who may call them.

use serde_json::json;

use super::deployment::Deployment;
use crate::server::page::passes_in_chromium;
use crate::shop::{QUESTION, TAX_LINE};
use crate::user::{assert_says, column};

#[test]
fn a_caller_needs_the_token_unless_the_edge_is_public() {
    let deployment = Deployment::new();
    let mut edge = deployment.edge(&[]);
    edge.client.token = Some("a-guess".to_owned());
    assert_says(edge.ask("standard", QUESTION).refusal(401), "that token is wrong");
    edge.client.token = None;
    for route in ["/api/repositories", "/%61pi/repositories", "/api/trace/0", "/api/presets"] {
        assert_says(edge.client.get(route).refusal(401), "Authorization: Bearer");
    }
    assert!(edge.called.lock().unwrap().is_empty());

    let closed = deployment.edge(&[("token", "")]);
    assert_says(closed.ask("offline", QUESTION).refusal(500), "set the Spin variable `token`, or `public`");
    let mut public = deployment.edge(&[("public", "true")]);
    public.client.token = None;
    assert_eq!(public.ask("offline", QUESTION).ok()["found"], true);
}

#[test]
fn a_page_of_another_site_is_refused_unless_it_is_listed() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[("allow_origins", "https://wiki.example")]);
    let from = |origin| edge.client.send("GET", "/api/presets", &[("origin", origin)], "");
    assert_says(from("https://other.example").refusal(403), "`allow_origins`");
    assert_eq!(
        from("https://wiki.example").header("access-control-allow-origin"),
        Some("https://wiki.example")
    );
    assert_eq!(from(&format!("http://{}", edge.client.address)).ok()["default"], "standard");
}

#[test]
fn the_page_search_and_files_are_those_of_the_host() {
    let mut deployment = Deployment::new();
    deployment.host.token = Some(super::deployment::HOST_TOKEN.to_owned());
    let (edge, host) = (deployment.edge(&[]), &deployment.host);
    let (page, native) = (edge.client.get("/"), host.get("/"));
    assert_eq!((page.status, &page.text), (200, &native.text));
    assert_eq!(
        page.header("content-security-policy"),
        Some(native.header("content-security-policy").unwrap())
    );
    let script = page.text.split('"').find(|part| part.ends_with(".js")).unwrap().trim_start_matches('/');
    assert_eq!(edge.client.get(&format!("/{script}")).text, host.get(&format!("/{script}")).text);

    let query = json!({ "repo_name": "shop", "query": "total_with_tax" });
    let hits = edge.client.post("/api/search", query.clone()).ok();
    assert_eq!(hits["results"][0]["file_path"], "shop/pricing.py");
    assert_eq!(hits, host.post("/api/search", query).ok());
    let lines = edge.client.post("/api/grep", json!({ "repo_name": "shop", "pattern": "^def " })).ok();
    assert_eq!(lines["total"], 6);
    assert_eq!(column(&edge.client.get("/api/repositories").ok()["repositories"], "name"), ["shop"]);
    assert_says(edge.client.get("/api/repositories/shop/file?path=shop/pricing.py").ok(), TAX_LINE);
}

#[test]
fn a_bad_request_is_told_what_to_change() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[]);
    let client = &edge.client;
    let unknown = json!({ "repo_name": "shpo", "question": QUESTION });
    assert_says(client.post("/api/query", unknown).refusal(404), "Did you mean `shop`?");
    assert_says(edge.ask("standrd", QUESTION).refusal(422), "Did you mean `standard`?");
    assert_says(edge.ask("offline", &"x".repeat(20_001)).refusal(413), "20000");
    assert_says(edge.ask("offline", &"x".repeat(300_000)).refusal(413), "send a shorter one");
    assert_says(client.send("POST", "/api/query", &[], "{").refusal(422), "not the JSON");
    assert_says(client.get("/api/query").refusal(405), "only POST");
    assert_says(client.get("/api/trace/last").refusal(422), "no UUID");
    assert_says(client.post("/api/index", json!({})).refusal(404), "`inquest serve` has the whole API");
}

#[test]
fn every_view_of_the_page_works_in_chromium() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[("public", "true")]);
    passes_in_chromium(&["run", "test:edge"], &[("EDGE_URL", &format!("http://{}", edge.client.address))]);
}
