//! For the same scripted model, the edge and the native pipeline say the same.

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use super::deployment::{API_KEY, Deployment, HOST_TOKEN};
use crate::exploring::script::investigate;
use crate::graph::agents::{IMPACT, trace};
use crate::model::Model;
use crate::server::host::eventually;
use crate::shop::{QUESTION, TAX_LINE};
use crate::user::{assert_says, column, verified_citations};

/// Leaves out the ids, and the advice after a failure, since each side names its own settings.
fn comparable(mut reply: Value) -> Value {
    for failure in reply["failures"].as_array_mut().unwrap() {
        failure["cause"] = failure["cause"].as_str().unwrap().split(", set ").next().into();
    }
    reply.as_object_mut().unwrap().retain(|key, _| key != "trace_id" && key != "session_id");
    reply
}

/// Checks that both give the same reply and send the same prompts, and returns the edge's trace.
#[track_caller]
fn same_on_both(deployment: &Deployment, preset: &str, question: &str) -> Value {
    let prompts = |from| {
        let calls = deployment.model.calls().into_iter().skip(from);
        Vec::from_iter(calls.map(|call| (call.model, call.prompt)))
    };
    let before = deployment.model.calls().len();
    let native = deployment.user.json(&["ask", "--preset", preset, question]);
    let native_prompts = prompts(before);
    let edge = deployment.edge(&[]);
    let reply = edge.ask(preset, question).ok();
    let trace = edge.trace_of(&reply);
    assert_eq!(comparable(reply), comparable(native), "with {preset}");
    assert_eq!(prompts(before + native_prompts.len()), native_prompts, "with {preset}");
    assert_eq!(trace["ledger"], deployment.user.last_trace()["ledger"], "with {preset}");
    trace
}

#[test]
fn each_built_in_preset_gives_the_native_answer_citations_and_confidence() {
    let deployment = Deployment::new();
    for preset in ["standard", "classic", "fast", "offline"] {
        let reply = &same_on_both(&deployment, preset, QUESTION)["reply"];
        assert!(verified_citations(reply, &deployment.user.cwd) > 0);
        assert_eq!(reply["extractive"], preset == "offline");
        assert_says(&reply["commits"], "Round tax to the nearest cent");
    }
    assert_eq!(same_on_both(&deployment, "offline", "zebra quantum lighthouse")["reply"]["found"], false);
}

#[test]
fn the_edge_explores_as_the_host_does() {
    let deployment = Deployment::with_model(Model::capable(investigate));
    let trace = same_on_both(&deployment, "standard", QUESTION);
    assert_eq!(column(&trace["stages"][0]["look_ups"], "tool"), ["grep", "blame", "diff"]);
    assert_eq!(trace["reply"]["confidence_label"], "high");
}

#[test]
fn the_edge_says_why_and_answers_about_a_revision_as_the_host_does() {
    let deployment = Deployment::new();
    let (user, edge) = (&deployment.user, deployment.edge(&[]));
    let lines = json!({ "path": "shop/pricing.py", "preset": "offline" });
    let reason = edge.client.post("/api/why", lines).ok();
    assert_says(&reason["commits"], "Round tax to the nearest cent");
    assert_eq!(comparable(reason), comparable(user.json(&["why", "--preset", "offline", "shop/pricing.py"])));

    let ask = |rev| {
        edge.client.post("/api/query", json!({ "question": QUESTION, "preset": "offline", "rev": rev }))
    };
    let earlier = ask("HEAD~1").ok();
    assert_says(&earlier["warnings"], "at HEAD~1");
    let native = user.json(&["ask", "--preset", "offline", "--rev", "HEAD~1", QUESTION]);
    assert_eq!(comparable(earlier), comparable(native));
    assert_says(ask("v9").text, "v9");
}

#[test]
fn the_hosts_graph_gives_the_edge_the_same_callers() {
    let mut deployment = Deployment::new();
    let replay = deployment.add_graph();
    replay.finds_file("shop/money.py", "metadata_match");
    let callers = [("p.shop.pricing.total_with_tax", 1), ("p.shop.orders.place_order", 2)];
    replay.answers("trace_path", trace("callers", &callers));
    let claims = &same_on_both(&deployment, "graph", IMPACT)["reply"]["claims"];
    assert!(column(claims, "heading").contains(&"Affects"), "{claims}");
}

#[test]
fn a_question_keeps_its_snapshot_while_the_host_moves_on() {
    let (deployment, waiting, release) = Deployment::held_at_navigator();
    let edge = deployment.edge(&[]);
    let reply = std::thread::scope(|scope| {
        let asked = scope.spawn(|| edge.ask("standard", QUESTION).ok());
        waiting.recv().unwrap();
        deployment.user.write("shop/shop/pricing.py", "def total_untaxed(): pass\n");
        let search =
            || edge.client.post("/api/search", json!({ "repo_name": "shop", "query": "total_untaxed" }));
        eventually("the host to see the edit", || search().text.contains("def total_untaxed").then_some(()));
        drop(release);
        asked.join().unwrap()
    });
    let cited = &reply["cited_files"][0];
    assert_eq!((&cited["quote"], &cited["verified"]), (&json!(TAX_LINE), &json!(true)));
}

#[test]
fn a_critic_sends_the_navigator_back_on_the_edge_too() {
    let deployment = Deployment::scripted(|call| match call.stage {
        "critic" => call.reply_with(json!({ "missing_files": ["shop/levies.py"] })),
        _ => call.good_reply(),
    });
    let trace = same_on_both(&deployment, "standard", QUESTION);
    assert_eq!(column(&trace["stages"], "name").iter().filter(|name| **name == "analyst").count(), 2);
}

#[test]
fn a_plugin_changes_the_edges_answer_as_it_does_the_native_one() {
    let deployment = Deployment::new();
    let reply = &same_on_both(&deployment, "verified", QUESTION)["reply"];
    assert_eq!(reply["claims"][0]["problem"], "a verifier rejected it: off topic");
}

#[test]
fn a_provider_that_fails_degrades_both_alike() {
    let deployment = Deployment::scripted(|call| match call.stage {
        "analyst" => Reply::chat("I would rather not."),
        _ => call.good_reply(),
    });
    assert_eq!(same_on_both(&deployment, "standard", QUESTION)["reply"]["degraded"], true);
}

#[test]
fn the_edge_calls_the_provider_itself_and_asks_its_host_only_for_evidence() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[]);
    let trace = edge.trace_of(&edge.ask("standard", QUESTION).ok());

    let called = edge.called.lock().unwrap().clone();
    let (to_model, to_host): (Vec<_>, Vec<_>) =
        called.iter().partition(|url| url.starts_with(&deployment.model.0.url()));
    let received = deployment.model.0.received();
    assert_eq!((to_model.len(), received.len()), (4, 4));
    assert!(
        received.iter().all(|request| request.header("authorization") == Some(&format!("Bearer {API_KEY}")))
    );
    assert!(!to_host.is_empty() && to_host.iter().all(|url| url.contains("/api/evidence/")), "{to_host:?}");
    assert!(!trace.to_string().contains(API_KEY) && !trace.to_string().contains(HOST_TOKEN));
    assert_eq!(deployment.user.json(&["trace"])["traces"], json!([]));
}

#[test]
fn a_follow_up_to_another_replica_has_the_conversation() {
    let deployment = Deployment::new();
    let first = deployment.edge(&[]).ask("offline", "what does total_with_tax do?").ok();
    let (other, session) = (deployment.edge(&[]), &first["session_id"]);
    let body = json!({ "repo_name": "shop", "question": "who calls it?", "preset": "offline", "session_id": session });
    let second = other.client.post("/api/query", body).ok();

    deployment.user.text(&["ask", "--preset", "offline", "what does total_with_tax do?"]);
    let native = deployment.user.json(&["ask", "--preset", "offline", "--continue", "who calls it?"]);
    assert_says(&second["cited_files"], "place_order");
    assert_eq!(comparable(second), comparable(native));
    let turns = other.client.get(&format!("/api/conversations/{}", session.as_str().unwrap())).ok();
    assert_eq!(column(&turns["turns"], "question"), ["what does total_with_tax do?", "who calls it?"]);
}
