//! Which failures are tried again, and after how long.

use inquest_models::TransportError;
use serde_json::json;

use crate::script::*;

fn run(steps: impl IntoIterator<Item = Step>) -> Run {
    play(&compatible(""), None, steps)
}

fn wait(seconds: &str) -> Step {
    response(429, &[("Retry-After", seconds)], "slow down")
}

#[test]
fn passing_failures_are_tried_again() {
    for status in [408, 409, 429, 500, 502, 503, 529] {
        let run = run([response(status, &[], "busy"), says("ok")]);
        assert_eq!(run.completion.result.unwrap(), "ok");
        assert_eq!(run.completion.attempts[0].status, Some(status));
    }
}

#[test]
fn other_failures_are_not() {
    for status in [301, 400, 401, 402, 403, 404, 413, 422] {
        assert!(run([response(status, &[], "no")]).error().contains(&format!("HTTP {status}")));
    }
    assert!(run([Err(TransportError::Permanent("not allowed".into()))]).error().contains("not allowed"));
}

#[test]
fn backoff_doubles_and_ends() {
    let run = run(vec![response(500, &[], "boom"); 4]);
    assert_eq!(run.waits, [0.5, 1.0, 2.0]);
    assert!(run.error().contains("HTTP 500: boom"));
}

#[test]
fn retry_after_is_obeyed_in_each_of_its_forms() {
    let dates = [("date", "Fri, 25 Dec 2026 10:00:00 GMT"), ("retry-after", "Fri, 25 Dec 2026 10:00:07 GMT")];
    let precise = [("retry-after", "1"), ("retry-after-ms", "250")];
    let run = run([wait("60"), response(503, &dates, ""), response(429, &precise, ""), says("ok")]);
    assert_eq!(run.waits, [60.0, 7.0, 0.25]);
}

#[test]
fn an_unreadable_retry_after_falls_back_to_backoff() {
    assert_eq!(run([wait("-3"), wait("NaN"), wait("1e999"), says("ok")]).waits, [1.0, 2.0, 4.0]);
}

#[test]
fn a_long_wait_is_reported_and_not_taken() {
    for seconds in ["61", "600", "10000000000000000000"] {
        let run = run([wait(seconds)]);
        assert!(run.waits.is_empty());
        assert!(run.error().contains(&format!("a wait of {seconds} s")), "{}", run.error());
    }
}

#[test]
fn one_call_waits_two_minutes_at_most() {
    let run = run([wait("50"), wait("50"), wait("50")]);
    assert_eq!(run.waits, [50.0, 50.0]);
    assert!(run.error().contains("rate limit"));
}

#[test]
fn a_refused_connection_fails_within_a_second() {
    let run = run(vec![Err(TransportError::Connection("Connection refused".into())); 3]);
    assert_eq!(run.waits, [0.2, 0.4]);
    assert!(run.error().contains("http://models.invalid/v1: Connection refused"));
}

#[test]
fn a_timeout_is_repeated_once() {
    assert!(run(vec![Err(TransportError::Timeout); 2]).error().contains("INQUEST_TIMEOUT"));
}

#[test]
fn a_success_with_half_a_body_or_a_passing_error_inside_is_tried_again() {
    let inside =
        json!({"choices": [{"error": {"code": 502, "message": "upstream"}, "message": {"content": "o"}}]});
    let run = run([response(200, &[], r#"{"choi"#), response(200, &[], inside), says("ok")]);
    assert_eq!(run.completion.result.unwrap(), "ok");
}

#[test]
fn a_server_that_blames_everything_is_not_asked_for_ever() {
    let blame = "unsupported: temperature, max_tokens, max_completion_tokens, system role, grammar";
    let run = play(&compatible(""), Some(json!({"type": "object"})), vec![response(400, &[], blame); 7]);
    assert!(run.error().contains(blame));
}
