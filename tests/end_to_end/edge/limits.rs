//! What a day's questions may use, and how long their traces are kept.

use serde_json::{Value, json};

use super::deployment::Deployment;
use super::spin::Replica;
use crate::shop::QUESTION;
use crate::user::assert_says;

fn keys(deployment: &Deployment, start: &str) -> usize {
    deployment.key_values.lock().unwrap().keys().filter(|key| key.starts_with(start)).count()
}

fn status_of_trace(edge: &Replica, reply: &Value) -> u16 {
    edge.client.get(&format!("/api/trace/{}", reply["trace_id"].as_str().unwrap())).status
}

fn set_count(deployment: &Deployment, key: &str, change: impl FnOnce(&mut Value)) {
    let mut key_values = deployment.key_values.lock().unwrap();
    let mut count: Value = serde_json::from_slice(&key_values[key]).unwrap();
    change(&mut count);
    key_values.insert(key.to_owned(), count.to_string().into_bytes());
}

#[test]
fn replicas_share_the_days_questions_and_a_new_day_has_new_ones() {
    let deployment = Deployment::new();
    let edge = || deployment.edge(&[("questions_per_day", "2")]);
    edge().ask("offline", QUESTION).ok();
    edge().ask("offline", QUESTION).ok();
    let refused = edge().ask("offline", QUESTION);
    assert_says(refused.refusal(429), "used its 2 questions for today");
    assert!((1..=86_400).contains(&refused.header("retry-after").unwrap().parse::<u32>().unwrap()));
    edge().client.post("/api/search", json!({ "query": "tax" })).ok();

    set_count(&deployment, "used-questions_per_day", |count| count["day"] = 1.into());
    edge().ask("offline", QUESTION).ok();
}

#[test]
fn only_a_public_edge_has_limits_that_nobody_set() {
    let deployment = Deployment::new();
    deployment.edge(&[("public", "true")]).ask("offline", QUESTION).ok();
    set_count(&deployment, "used-questions_per_day", |count| count["used"] = 1_000.into());
    assert_says(
        deployment.edge(&[("public", "true")]).ask("offline", QUESTION).refusal(429),
        "1000 questions",
    );
    deployment.edge(&[("public", "true"), ("questions_per_day", "none")]).ask("offline", QUESTION).ok();
    deployment.edge(&[]).ask("offline", QUESTION).ok();
    let mistyped = deployment.edge(&[("questions_per_day", "many")]).ask("offline", QUESTION);
    assert_says(mistyped.refusal(500), "mend the Spin variable `questions_per_day`");
}

#[test]
fn once_the_days_tokens_are_used_no_model_is_called_and_the_answer_is_the_offline_one() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[("tokens_per_day", "1")]);
    edge.ask("standard", QUESTION).ok();
    let reply = edge.ask("standard", QUESTION).ok();
    assert_eq!(deployment.model.calls().len(), 1);
    assert_eq!((&reply["found"], &reply["degraded"]), (&true.into(), &true.into()));
    assert_says(&reply["failures"], "raise the Spin variable `tokens_per_day`");
}

#[test]
fn the_oldest_traces_make_room_and_take_their_conversations_with_them() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[("most_traces", "2")]);
    let replies = [(); 4].map(|()| edge.ask("offline", QUESTION).ok());
    assert_eq!(replies.each_ref().map(|reply| status_of_trace(&edge, reply)), [404, 404, 200, 200]);
    assert_eq!((keys(&deployment, "trace-"), keys(&deployment, "session-")), (2, 2));
}

#[test]
fn an_expired_trace_is_not_served_and_the_next_question_deletes_it() {
    let deployment = Deployment::new();
    let (lasting, brief) = (deployment.edge(&[("trace_days", "1")]), deployment.edge(&[("trace_days", "0")]));
    let first = lasting.ask("offline", QUESTION).ok();
    lasting.ask("offline", QUESTION).ok();
    assert_eq!((status_of_trace(&lasting, &first), status_of_trace(&brief, &first)), (200, 404));
    let conversation = format!("/api/conversations/{}", first["session_id"].as_str().unwrap());
    assert_eq!(brief.client.get(&conversation).status, 404);

    brief.ask("offline", QUESTION).ok();
    assert_eq!((keys(&deployment, "trace-"), keys(&deployment, "session-")), (1, 1));
}
