//! What a caller is told when the edge is set up wrongly, or its host fails it.

use serde_json::json;

use super::deployment::{Deployment, FULL_TOKEN};
use crate::shop::QUESTION;
use crate::user::assert_says;

#[test]
fn a_host_that_is_down_is_named_as_the_cause() {
    let mut deployment = Deployment::new();
    let edge = deployment.edge(&[]);
    edge.ask("offline", QUESTION).ok();
    deployment.host.signal("KILL");
    deployment.host.exit_status();
    let search = edge.client.post("/api/search", json!({ "repo_name": "shop", "query": "tax" }));
    for response in [edge.ask("standard", QUESTION), search] {
        assert_says(response.refusal(502), "cannot reach its host");
        assert_says(response.refusal(502), "check that `inquest serve` is running");
    }
    assert!(deployment.model.calls().is_empty());
}

#[test]
fn a_host_that_dies_during_a_question_ends_it_with_no_answer() {
    let (mut deployment, waiting, release) = Deployment::held_at_navigator();
    let edge = deployment.edge(&[]);
    let response = std::thread::scope(|scope| {
        let asked = scope.spawn(|| edge.ask("standard", QUESTION));
        waiting.recv().unwrap();
        deployment.host.signal("KILL");
        deployment.host.exit_status();
        drop(release);
        asked.join().unwrap()
    });
    assert_says(response.refusal(502), "cannot reach its host");
    assert_eq!(deployment.model.calls().len(), 1);
}

#[test]
fn a_stage_changes_the_graph_only_with_the_hosts_full_token() {
    let mut deployment = Deployment::new();
    let replay = deployment.add_graph();
    replay.answers("index_repository", json!({ "status": "indexed" }));
    assert_says(deployment.edge(&[]).ask("writing", QUESTION).refusal(502), "needs INQUEST_TOKEN");
    assert!(replay.called().is_empty());
    deployment.edge(&[("host_token", FULL_TOKEN)]).ask("writing", QUESTION).ok();
    assert_eq!(replay.called(), ["index_repository"]);
}

#[test]
fn a_wrong_host_token_is_the_operators_fault_and_not_the_callers() {
    let deployment = Deployment::new();
    let refusal = deployment.edge(&[("host_token", "a-stale-one")]).ask("standard", QUESTION).refusal(502);
    assert_says(&refusal, "set the Spin variable `host_token`");
    assert!(!refusal.contains("a-stale-one"));
}

#[test]
fn a_server_that_is_not_the_host_is_recognised() {
    let deployment = Deployment::new();
    let stranger = inquest_stand_in::Server::start(|_| inquest_stand_in::Reply::text(200, "<html>"));
    let edge = deployment.edge(&[("host_url", &stranger.url())]);
    assert_says(edge.ask("offline", QUESTION).refusal(502), "is not its host");
}

#[test]
fn a_variable_that_cannot_work_is_named() {
    let deployment = Deployment::new();
    for (name, value, status, advice) in [
        ("provider", "grok", 500, "mend the Spin variable `provider`"),
        ("provider", "", 422, "set the Spin variables `provider` and `provider_url`"),
        ("provider_url", "https://provider.invalid", 422, "set the Spin variable `provider_url`"),
        ("public", "yes please", 500, "mend the Spin variable `public`"),
        ("context_tokens", "many", 500, "mend the Spin variable `context_tokens`"),
    ] {
        assert_says(deployment.edge(&[(name, value)]).ask("standard", QUESTION).refusal(status), advice);
    }
    deployment.edge(&[("provider", "")]).ask("offline", QUESTION).ok();
}

#[test]
fn stored_values_of_format_1_open_and_later_ones_are_refused() {
    let deployment = Deployment::new();
    let stored: serde_json::Map<String, serde_json::Value> =
        serde_json::from_str(include_str!("../../formats/edge-1.json")).unwrap();
    let values = stored.iter().map(|(key, value)| (key.clone(), value.to_string().into_bytes()));
    deployment.key_values.lock().unwrap().extend(values);
    let edge = deployment.edge(&[]);
    let first = edge.client.get("/api/conversations/kept").ok()["turns"][0].clone();
    let key = format!("trace-{}", first["trace_id"].as_str().unwrap());
    assert_eq!(edge.trace_of(&first), stored[&key]["value"]);
    let body = json!({ "repo_name": "shop", "question": "who calls it?", "preset": "offline", "session_id": "kept" });
    assert_says(&edge.client.post("/api/query", body).ok()["cited_files"], "place_order");

    deployment.key_values.lock().unwrap().insert(key.clone(), br#"{"format": 2}"#.to_vec());
    let route = format!("/api/trace/{}", first["trace_id"].as_str().unwrap());
    assert_says(edge.client.get(&route).refusal(500), "upgrade this edge");
}
