//! A bundle's replies are those of a host that has the same repositories.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::built::{build, difference, up};
use super::post_office::post_office;
use crate::edge::spin::Replica;
use crate::exploring::script::investigate;
use crate::history::mailer::{GATEWAY, PAUSE};
use crate::kinds::depot;
use crate::model::Model;
use crate::server::host::Host;
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says};

struct Both {
    edge: Replica,
    host: Host,
}

impl Both {
    fn new(user: &mut User, repositories: &[&str]) -> Self {
        // A bundle has no vectors.
        user.set("INQUEST_EMBEDDINGS", "off");
        build(user, &Vec::from_iter(repositories.iter().flat_map(|repository| ["--bundle", repository])));
        Self { edge: up(user, &[]), host: Host::start(user, &[]) }
    }

    #[track_caller]
    fn post(&self, route: &str, body: Value) -> Value {
        let reply = self.edge.client.post(route, body.clone()).ok();
        assert_eq!(difference(&reply, &self.host.post(route, body.clone()).ok()), None, "{route} {body}");
        reply
    }

    #[track_caller]
    fn ask(&self, question: &str) -> Value {
        self.post("/api/query", json!({ "question": question, "preset": "offline" }))
    }
}

#[test]
fn each_kind_of_question_about_the_code_is_answered_alike_with_no_request_going_out() {
    let mut user = depot();
    let both = Both::new(&mut user, &["."]);
    for question in [
        "I've no idea what I'm looking at, what is this repo?",
        "what happens when a parcel is booked, step by step?",
        "hey, where do we check if a parcel is too heavy?",
        "what's the default lifetime of a quote?",
        "what are all the parcel statuses?",
        "how do I add a new carrier?",
        "what breaks if I change check_weight?",
        "who calls Pigeon.collect?",
    ] {
        assert_eq!(both.ask(question)["found"], true, "{question}");
    }
    both.ask("where is the customs declaration of a parcel signed?");
    assert!(both.edge.called.lock().unwrap().is_empty());
}

#[test]
fn questions_about_the_past_are_answered_alike() {
    let mut user = post_office();
    let both = Both::new(&mut user, &["."]);
    let commit = format!("what did commit {:.9} do?", user.git(&["rev-parse", "HEAD"]));
    for (question, expected) in [
        (PAUSE, GATEWAY),
        ("why is the fee of a stamp rounded up?", "whole stamps"),
        ("why was fax_letter removed?", "fax machine"),
        ("who added stamps?", "Bo B. Chen"),
        ("who knows sender.py best?", "Ann Lee"),
        ("what changed between 1.0 and 1.1?", "stamp_fee"),
        ("What changed since v1.1.1?", "Pay for each item"),
        ("What did PR 12 do?", "Add stamps"),
        ("what changed in the last month?", "Slow down"),
        (&commit, "Pay for each item"),
    ] {
        assert_says(both.ask(question), expected);
    }
}

#[test]
fn the_routes_that_need_no_agent_reply_alike() {
    let mut user = post_office();
    let both = Both::new(&mut user, &["."]);
    for (route, body, expected) in [
        ("search", json!({ "query": "stamp fee", "explain": true }), "stamps.py"),
        ("grep", json!({ "pattern": "sleep\\(\\d" }), "time.sleep(7)"),
        ("map", json!({ "query": "outline", "target": "stamps.py" }), "stamp_fee"),
        ("history", json!({ "path": "stamps.py" }), "Add stamps"),
        ("why", json!({ "path": "sender.py", "start_line": 7 }), GATEWAY),
        ("front-page", json!({}), "stamps.py"),
        ("tree", json!({}), "README.md"),
        ("activity", json!({ "parts": ["stamps.py"] }), "Bo B. Chen"),
        ("diff", json!({ "rev": "HEAD~1" }), "fax_letter"),
        ("diff", json!({ "rev": "v1.1.0" }), "math.ceil"),
        ("diff", json!({ "rev": "v1.0.0..main" }), "fax_letter"),
        ("diff", json!({ "rev": "v1.1.0^1..v1.1.0^2" }), "-        time.sleep(7)"),
        ("diff", json!({ "rev": "v1.1.0^1...v1.1.0^2" }), "stamp_fee"),
        ("layout", json!({ "boxes": [[80, 30], [80, 30]], "arrows": [[0, 1]] }), "arrows"),
    ] {
        let reply = both.post(&format!("/api/{route}"), body);
        assert!(reply.to_string().contains(expected), "{expected} is not in {reply}");
    }
    let file = "/api/repositories/mailer/file?path=.%2Fsender.py&start=4&end=6";
    assert_eq!(both.edge.client.get(file).ok(), both.host.get(file).ok());
}

#[test]
fn two_repositories_are_searched_as_one() {
    let (mut user, other) = (shopkeeper(), depot());
    let both = Both::new(&mut user, &[".", other.cwd.to_str().unwrap(), "."]);
    let body = json!({ "question": "how is the weight of a parcel checked?", "repo_name": "shop", "other_repo_names": ["depot"] });
    assert_says(&both.post("/api/query", body)["cited_files"], "depot/scales.py");
    assert_says(both.edge.client.post("/api/search", json!({ "query": "tax" })).refusal(422), "shop, depot");
}

#[test]
fn a_model_explores_a_bundle_as_it_does_the_host_and_is_all_that_is_called() {
    let (user, model) = Model::capable(investigate);
    build(&user, &["--bundle", "."]);
    let url = model.0.url();
    let edge = up(
        &user,
        &[
            ("provider", "openai-compatible"),
            ("provider_url", &url),
            ("small_model", "little"),
            ("large_model", "big"),
        ],
    );
    let reply = edge.ask("standard", QUESTION).ok();
    assert_eq!(reply["usage"]["look_ups"], 3);
    let called = edge.called.lock().unwrap().clone();
    assert!(!called.is_empty() && called.iter().all(|called| called.starts_with(&url)), "{called:?}");
    assert_eq!(difference(&reply, &user.json(&["ask", "--preset", "standard", QUESTION])), None);
}

#[test]
#[ignore = "needs TEST_CORPORA, and TEST_QUESTIONS, a file of questions about those repositories"]
fn real_questions_about_real_repositories_are_answered_alike() {
    let corpora = PathBuf::from(std::env::var_os("TEST_CORPORA").unwrap());
    let text = std::fs::read_to_string(std::env::var_os("TEST_QUESTIONS").unwrap()).unwrap();
    let mut questions = Vec::from_iter(text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    questions.sort_by_key(|question| question["repo"].to_string());
    let mut differences = Vec::new();
    for of_one in questions.chunk_by(|a, b| a["repo"] == b["repo"]) {
        let root = corpora.join(of_one[0]["repo"].as_str().unwrap());
        let mut user = User::new();
        let both = Both::new(&mut user, &[root.to_str().unwrap()]);
        for question in of_one {
            let body = json!({ "question": question["question"], "preset": "offline" });
            let (ours, theirs) =
                (both.edge.client.post("/api/query", body.clone()), both.host.post("/api/query", body));
            differences.extend(
                difference(&ours.ok(), &theirs.ok()).map(|place| format!("{}: {place}", question["id"])),
            );
        }
    }
    assert!(!questions.is_empty() && differences.is_empty(), "{}", differences.join("\n"));
}
