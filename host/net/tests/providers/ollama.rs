//! Ollama, which cuts a long prompt silently unless it is told not to.

use inquest_models::Provider;
use inquest_stand_in::{Reply, Server};
use serde_json::json;

use crate::caller::*;
use crate::rules::*;

/// Each model with the context that it was trained for, which `num_ctx` cannot exceed.
const MODELS: [(&str, u64); 3] = [("gemma4:latest", 131_072), ("gpt-oss:20b", 131_072), ("tiny:1b", 4_096)];

fn fault(status: u16, message: &str) -> Reply {
    Reply::json(status, json!({"error": message}))
}

fn ollama(knows_truncate: bool) -> Server {
    enforce(move |request| {
        if request.path == "/api/tags" {
            return Ok(Reply::json(200, json!({"models": MODELS.map(|(name, _)| json!({"name": name}))})));
        }
        let body = posted_to(request, "/api/chat")?;
        require(body["stream"] == false, Reply::text(200, "{\"done\":false}\n{\"done\":true}\n"))?;
        let model = body["model"].as_str().unwrap();
        let (_, trained) = MODELS
            .into_iter()
            .find(|(name, _)| name.trim_end_matches(":latest") == model)
            .ok_or_else(|| fault(404, &format!("model '{model}' not found")))?;
        require(
            !body["think"].is_string() || model.starts_with("gpt-oss"),
            fault(400, "it does not support thinking"),
        )?;
        let prompt = prompt_tokens(&body, 3);
        let whole = prompt <= body["options"]["num_ctx"].as_u64().unwrap_or(4_096).min(trained);
        let strict = knows_truncate && body["truncate"] == false;
        require(whole || !strict, fault(400, "the input length exceeds the context length"))?;
        let content = if whole { ANSWER } else { r#"{"summary": "What was the question?", "maximum": 1}"# };
        let message = json!({"role": "assistant", "content": content, "thinking": "Hm."});
        Ok(Reply::json(
            200,
            json!({"message": message, "done_reason": "stop", "prompt_eval_count": prompt, "eval_count": 20}),
        ))
    })
}

#[tokio::test]
async fn a_prompt_of_the_whole_budget_arrives_uncut() {
    let server = ollama(true);
    let caller = Caller::new(Provider::Ollama, &server);
    let budget = caller.endpoint("small").budget();
    assert!(budget.input > 4_096);
    let completion = caller.complete("small", &request(budget.input, 50_000)).await;
    assert_eq!((completion.result.as_deref(), completion.output_tokens), (Ok(ANSWER), 20));
    let body = server.received()[0].json();
    assert_eq!((&body["shift"], &body["think"]), (&json!(false), &json!(false)));
    assert_eq!(body["options"]["num_predict"], budget.output);
    assert_eq!(body["format"]["properties"]["files"]["maxItems"], 3);
    assert!(body["messages"][0]["content"].as_str().unwrap().contains(r#""files": [{"path": string"#));
}

#[tokio::test]
async fn gpt_oss_gets_a_thinking_level() {
    let server = ollama(true);
    assert_eq!(Caller::new(Provider::Ollama, &server).answered("gpt-oss:20b").await, 1);
    assert_eq!(server.received()[0].json()["think"], "low");
}

#[tokio::test]
async fn an_old_release_is_never_sent_what_it_would_cut() {
    let server = ollama(false);
    assert!(Caller::new(Provider::Ollama, &server).shrinks("small", 9_000).await > 6_500);
    assert_eq!(server.received().len(), 1);
}

#[tokio::test]
async fn a_model_with_a_shorter_context_than_was_asked_for_is_shrunk_to() {
    let server = ollama(true);
    assert_eq!(Caller::new(Provider::Ollama, &server).shrinks("tiny:1b", 6_000).await, 3_000);
}

#[tokio::test]
async fn the_figures_in_an_error_passed_on_from_llama_cpp_are_used() {
    let inner =
        json!({"error": {"type": "exceed_context_size_error", "n_prompt_tokens": 6_000, "n_ctx": 2_000}});
    let server = Server::start(move |request| match request.body.len() {
        5_000.. => fault(400, &inner.to_string()),
        _ => Reply::json(200, json!({"message": {"content": ANSWER}})),
    });
    assert!((800..1_000).contains(&Caller::new(Provider::Ollama, &server).shrinks("small", 6_000).await));
}

#[tokio::test]
async fn a_missing_model_says_how_to_pull_it() {
    let server = ollama(true);
    let caller = Caller::new(Provider::Ollama, &server);
    assert_eq!(caller.check("small").await, Ok(()));
    assert_says(&caller.check("tiny").await.unwrap_err(), &["`ollama pull tiny`", "tiny:1b"]);
    assert_says(&caller.failure("tiny").await, &["`ollama pull tiny`", "INQUEST_MODEL"]);
}
