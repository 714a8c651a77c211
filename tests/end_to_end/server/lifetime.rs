//! Work that waits, is turned away, is abandoned, or is under way when the server stops.

use std::net::TcpStream;
use std::sync::{Mutex, mpsc};

use inquest_stand_in::Reply;
use serde_json::json;

use super::client::Response;
use super::host::{Host, eventually};
use crate::model::Model;
use crate::shop::QUESTION;
use crate::user::{User, assert_says};

fn begin(host: &Host, route: &str) -> TcpStream {
    host.begin(
        "POST",
        route,
        &[],
        &json!({ "question": QUESTION, "repo_name": "shop", "preset": "fast" }).to_string(),
    )
}

/// A model that replies only once the sender has been dropped.
fn held_model() -> (User, Model, mpsc::Sender<()>) {
    let (release, released) = mpsc::channel();
    let released = Mutex::new(released);
    let (user, model) = Model::scripted(move |call| {
        released.lock().unwrap().recv().ok();
        call.good_reply()
    });
    (user, model, release)
}

#[test]
fn a_client_that_goes_away_cancels_its_question() {
    for route in ["/api/query", "/api/query/stream"] {
        let (user, model) = Model::scripted(|_| Reply::stall());
        let host = Host::with_shop(&user);
        let client = begin(&host, route);
        model.0.wait_for_requests(1);
        host.wait_for_metric(r#"inquest_running{lane="questions"} 1"#);
        drop(client);
        model.0.wait_until_abandoned();
        host.wait_for_metric(r#"inquest_running{lane="questions"} 0"#);
        assert_eq!(
            (model.calls().len(), &host.get("/api/conversations").ok()["conversations"]),
            (1, &json!([]))
        );
    }
}

#[test]
fn questions_wait_their_turn_and_the_rest_get_429() {
    let (mut user, model, release) = held_model();
    user.set("INQUEST_MAX_QUESTIONS", "1");
    user.set("INQUEST_MAX_WAITING", "1");
    let host = Host::with_shop(&user);
    let running = begin(&host, "/api/query");
    model.0.wait_for_requests(1);
    let waiting = begin(&host, "/api/query");
    host.wait_for_metric(r#"inquest_waiting{lane="questions"} 1"#);

    let refused = Response::read(begin(&host, "/api/query/stream"));
    assert_says(refused.refusal(429), "try again");
    assert!(refused.header("retry-after").is_some());
    host.post("/api/search", json!({ "repo_name": "shop", "query": "tax" })).ok();
    drop(release);
    for client in [running, waiting] {
        assert_eq!(Response::read(client).ok()["degraded"], false);
    }
}

#[test]
fn a_question_under_way_is_answered_and_recorded_before_the_server_stops() {
    let (user, model, release) = held_model();
    let mut host = Host::with_shop(&user);
    let client = begin(&host, "/api/query");
    model.0.wait_for_requests(1);
    host.signal("TERM");
    eventually("the server to start stopping", || host.log().contains("Finishing").then_some(()));
    drop(release);
    let reply = Response::read(client).ok();
    assert!(host.exit_status().success());
    assert_eq!((&reply["degraded"], &reply["trace_id"]), (&json!(false), &user.last_trace()["trace_id"]));
}
