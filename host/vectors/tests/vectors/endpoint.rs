//! Embedding through an OpenAI-compatible endpoint.

use std::sync::atomic::{AtomicUsize, Ordering};

use inquest_stand_in::{Reply, Server};
use inquest_vectors::{Embedder, ModelSource};
use serde_json::json;

use crate::fixture::*;

fn failure_of(reply: Reply) -> (String, usize) {
    let server = Server::start(move |_| reply.clone());
    let error = embedder_at(&server, "small").embed(&[text(1), text(2)]).unwrap_err();
    (error.to_string(), server.received().len())
}

#[test]
fn texts_go_in_batches_and_come_back_in_order_at_unit_length() {
    let fixture = Fixture::new();
    let texts: Vec<_> = (0..40).map(text).collect();
    let vectors = fixture.embedder.embed(&texts).unwrap();
    assert_eq!(vectors.len(), 40);
    for (text, vector) in texts.iter().zip(vectors) {
        assert!(cosine(&vector, &fake_embedding(text, 0)) > 0.9999);
        assert!((vector.iter().map(|x| x * x).sum::<f32>() - 1.0).abs() < 1e-5);
    }
    let requests = fixture.server.received();
    assert_eq!(requests.iter().map(|request| inputs(request).len()).collect::<Vec<_>>(), [32, 8]);
    assert_eq!(
        (requests[0].path.as_str(), &requests[0].json()["model"]),
        ("/v1/embeddings", &json!("small"))
    );
    assert_eq!(requests[0].header("authorization"), Some(format!("Bearer {KEY}").as_str()));
}

#[test]
fn what_is_too_large_is_halved_and_an_empty_text_is_never_sent() {
    let server = Server::start(|request| match inputs(request) {
        texts if texts.len() > 2 => Reply::text(413, ""),
        texts if texts.iter().any(|text| text.len() > 700) => {
            Reply::json(400, json!({"error": {"message": "over the maximum context length"}}))
        }
        texts if texts.iter().any(String::is_empty) => Reply::text(400, "empty input"),
        _ => embeddings(request, 0),
    });
    let vectors =
        embedder_at(&server, "small").embed(&[text(1), "税".repeat(9000), " ".into(), text(2)]).unwrap();
    assert!(cosine(&vectors[3], &fake_embedding(&text(2), 0)) > 0.9999);
}

#[test]
fn a_fill_waits_out_passing_failures() {
    let count = AtomicUsize::new(0);
    let fixture =
        Fixture::with_server(Server::start(move |request| match count.fetch_add(1, Ordering::Relaxed) {
            1 => Reply::hang_up(),
            2 => Reply::text(429, "slow down").with_header("retry-after", "0"),
            3 => Reply::text(503, "loading").with_header("retry-after", "0"),
            _ => embeddings(request, 0),
        }));
    assert_eq!(fixture.fill(0..5, NO_GRAPH).embedded, 5);
}

#[test]
fn retries_are_bounded_and_a_refusal_is_not_retried() {
    let busy = Reply::text(503, "loading").with_header("retry-after", "0");
    assert_eq!(failure_of(busy.clone()).1, 2);
    let fixture = Fixture::with_server(Server::start(move |_| busy.clone()));
    assert!(fixture.fill_watching(0..5, NO_GRAPH, &|_| {}).unwrap_err().to_string().contains("503"));
    assert_eq!(fixture.server.received().len(), 5);

    let (message, requests) = failure_of(Reply::json(404, json!({"error": "no such model"})));
    assert!(message.contains("no such model") && message.contains("INQUEST_EMBEDDINGS_MODEL"), "{message}");
    assert_eq!(requests, 1);
}

#[test]
fn a_bad_reply_is_an_error_that_says_what_is_wrong() {
    let with_second = |second| json!({"data": [{"index": 0, "embedding": [1, 2]}, second]});
    for (body, complaint) in [
        (json!("<html>"), "not a list of embeddings"),
        (json!({"data": []}), "0 vectors for 2 texts"),
        (with_second(json!({"index": 0, "embedding": [1, 2]})), "repeats or skips"),
        (with_second(json!({"index": 1, "embedding": [1]})), "different sizes"),
        (with_second(json!({"index": 1, "embedding": [0, 0]})), "zero"),
        (with_second(json!({"index": 1, "embedding": [1e300, 0]})), "not "),
        (with_second(json!({"index": 1, "embedding": [null, 1]})), "not a list of embeddings"),
    ] {
        let (message, _) = failure_of(Reply::json(200, body));
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn secrets_are_never_printed() {
    let server = Server::start(|_| Reply::text(401, &format!("{KEY} and hunter2 are wrong")));
    let base_url = format!("{}?key=in-query", server.url().replace("//", "//me:hunter2@"));
    let source = ModelSource::Endpoint {
        base_url,
        model: "small".into(),
        api_key: Some(KEY.into()),
        prefixes: Default::default(),
    };
    let embedder = Embedder::existing(&source).unwrap().unwrap();
    let error = embedder.embed(&[text(1)]).unwrap_err();
    let printed = format!("{source:?} {} {error} {error:?}", embedder.id());
    assert!(printed.contains("are wrong"), "{printed}");
    assert!([KEY, "hunter2", "in-query"].iter().all(|secret| !printed.contains(secret)), "{printed}");
}

#[test]
fn a_bad_url_or_a_missing_model_name_is_refused_at_once() {
    let server = Server::start(|_| Reply::hang_up());
    for (base_url, model, complaint) in
        [("not a url".into(), "small", "http"), (server.url(), " ", "no model")]
    {
        let source = ModelSource::Endpoint {
            base_url,
            model: model.into(),
            api_key: None,
            prefixes: Default::default(),
        };
        assert!(Embedder::existing(&source).err().unwrap().to_string().contains(complaint));
    }
}

#[tokio::test]
async fn an_embedder_serves_blocking_threads_and_can_be_dropped_in_async_code() {
    let fixture = std::sync::Arc::new(Fixture::new());
    let ask = |_| {
        let fixture = fixture.clone();
        tokio::task::spawn_blocking(move || fixture.embedder.embed(&[text(1)]).unwrap().len())
    };
    for question in [(); 8].map(ask) {
        assert_eq!(question.await.unwrap(), 1);
    }
    drop(std::sync::Arc::into_inner(fixture).unwrap());
}
