//! The replies and traces that CodeSheriff's clients read.

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use super::host::Host;
use crate::model::Model;
use crate::shop::QUESTION;
use crate::user::{assert_says, column, verified_citations};

/// Every key of `shape` is in `value` with the same type, and so on down. A list shows its items' shape.
#[track_caller]
fn assert_shape(value: &Value, shape: &Value, place: &str) {
    assert_eq!(std::mem::discriminant(value), std::mem::discriminant(shape), "{place} is {value}");
    for (key, shape) in shape.as_object().into_iter().flatten() {
        assert_shape(&value[key], shape, &format!("{place}.{key}"));
    }
    for item in value.as_array().into_iter().flatten() {
        assert_shape(item, &shape[0], &format!("{place}[]"));
    }
}

/// Asks as CodeSheriff's page does, checks the shapes, and gives the reply and the trace.
fn ask(host: &Host, preset: &str) -> (Value, Value) {
    let cited = json!([{ "file_path": "", "chunk_name": "", "lines": "", "contribution": "", "quote": "", "verified": true }]);
    let commits =
        json!([{ "hash": "", "message": "", "author": "", "timestamp": "", "files_changed": [""] }]);
    let reply_shape = json!({
        "session_id": "", "question": "", "answer": "", "confidence": 0, "confidence_label": "", "known_gaps": [""],
        "trace_id": "", "cited_files": cited, "found": true, "preset": "", "claims": [{}], "confidence_terms": [{}],
        "commits": commits,
    });
    let chunk = json!({
        "file_path": "", "chunk_name": "", "chunk_type": "", "content": "", "similarity_score": 0, "start_line": 0, "end_line": 0,
    });
    let trace_shape = json!({
        "session_id": "", "question": "", "repo_name": "", "confidence": 0, "confidence_label": "", "timestamp": "",
        "latency_ms": { "navigator": 0, "analyst": 0, "critic": 0, "synthesiser": 0, "total": 0 }, "stages": [{}],
        "navigator_output": { "chunks": [chunk], "commits": commits, "retrieved_file_paths": [""] },
        "analyst_output": {
            "hypothesis": "", "reasoning": "", "uncertainty": "", "reasoning_gaps": [""], "confidence_hint": 0,
            "evidence": [{ "file_path": "", "chunk_name": "", "lines": "", "relevance": "" }],
        },
        "critic_output": {
            "challenges": [{ "challenge_type": "", "description": "", "severity": "", "checkable_by": "" }],
            "missing_files": [""], "unchecked_assumptions": [""], "confidence_adjustment": 0, "critique_summary": "",
        },
        "synthesiser_output": { "answer": "", "cited_files": cited, "known_gaps": [""] },
    });
    let reply = host
        .post(
            "/api/query",
            json!({ "question": QUESTION, "repo_name": "shop", "repo_path": "", "preset": preset }),
        )
        .ok();
    let trace = host.get(&format!("/api/trace/{}", reply["trace_id"].as_str().unwrap())).ok();
    assert_shape(&reply, &reply_shape, &format!("{preset}: reply"));
    assert_shape(&trace, &trace_shape, &format!("{preset}: trace"));
    assert!(["low", "medium", "high"].contains(&reply["confidence_label"].as_str().unwrap()));
    (reply, trace)
}

#[test]
fn every_preset_gives_the_whole_reply_and_trace() {
    let challenge = json!({ "challenge_type": "reasoning_gap", "description": "Refunds?", "severity": "low", "checkable_by": "Read them." });
    let (user, _model) =
        Model::except("critic", move |call| call.reply_with(json!({ "challenges": [challenge] })));
    let host = Host::with_shop(&user);
    let listed = host.get("/api/presets").ok();
    assert_eq!(listed["default"], "standard");
    let usable: Value = listed["presets"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|preset| preset["problem"].is_null())
        .cloned()
        .collect();
    assert_eq!(column(&usable, "name")[..4], ["offline", "standard", "classic", "fast"]);
    for preset in column(&usable, "name") {
        let (reply, trace) = ask(&host, preset);
        assert_eq!((&reply["preset"], &reply["degraded"]), (&json!(preset), &json!(false)), "{reply}");
        assert!(verified_citations(&reply, &user.cwd) > 0, "{preset}");
        assert!(!column(&reply["commits"], "hash").is_empty(), "{preset}");
        assert_eq!(trace["reply"], reply);
        if preset == "classic" {
            assert_eq!(column(&trace["critic_output"]["challenges"], "challenge_type"), ["reasoning_gap"]);
        }
    }
}

#[test]
fn a_failed_stage_leaves_the_shapes_whole() {
    for stage in ["analyst", "critic", "synthesiser"] {
        let (user, _model) =
            Model::except(stage, |_| Reply::json(400, json!({ "error": { "message": "no" } })));
        let (reply, _) = ask(&Host::with_shop(&user), "classic");
        assert_eq!((column(&reply["failures"], "stage"), &reply["degraded"]), (vec![stage], &json!(true)));
    }
}

#[test]
fn health_index_and_errors_are_as_clients_expect() {
    let user = crate::shop::shopkeeper();
    let host = Host::start(&user, &[]);
    assert_eq!(host.get("/health").ok(), json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }));
    let indexed =
        host.post("/api/index", json!({ "repo_name": "shop", "repo_path": user.cwd, "repo_url": null })).ok();
    assert_eq!((&indexed["status"], &indexed["files"]), (&json!("indexed"), &json!(7)));
    assert!(indexed["chunks"].as_u64().unwrap() >= 7);

    assert_says(host.get("/api/trace/17").refusal(422), "no UUID");
    host.get("/api/trace/5f0c1c3e-8f0b-4c57-9d39-0d5b1b6a2f11").refusal(404);
    assert_says(host.post("/api/index", json!({ "repo_name": "x" })).refusal(422), "exactly one of");
    assert_says(host.post("/api/query", json!({ "repo_name": "shop" })).refusal(422), "`question`");
    assert_says(
        host.post("/api/query", json!({ "question": " ", "repo_name": "shop" })).refusal(422),
        "empty",
    );
    assert_says(
        host.post("/api/query", json!({ "question": "tax", "repo_name": "shoe" })).refusal(404),
        "shoe",
    );
    assert_says(host.send("POST", "/api/query", &[], "{").refusal(422), "not the JSON");
    assert_says(host.get("/api/query").refusal(405), "takes no GET");
    assert_says(host.get("/api/nothing").refusal(404), "/openapi.json");
}

#[test]
fn the_openapi_document_describes_real_replies() {
    let user = crate::shop::shopkeeper();
    let host = Host::with_shop(&user);
    let response = host.get("/openapi.json");
    let document = response.ok();
    let schemas = &document["components"]["schemas"];
    for reference in response.text.split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(schemas[name].is_object(), "{name} is not defined");
    }
    let keys =
        |value: &Value| value.as_object().unwrap().keys().cloned().collect::<std::collections::BTreeSet<_>>();
    let (reply, trace) = ask(&host, "offline");
    let repositories = host.get("/api/repositories").ok();
    for (name, value) in
        [("Reply", &reply), ("Trace", &trace), ("Repository", &repositories["repositories"][0])]
    {
        assert_eq!(keys(&schemas[name]["properties"]), keys(value), "{name}");
    }
    for route in ["/health", "/api/index", "/api/query", "/api/trace/{id}", "/api/search", "/api/jobs/{id}"] {
        assert!(document["paths"][route].is_object(), "{route}");
    }
}
