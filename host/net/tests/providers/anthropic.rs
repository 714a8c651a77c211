//! Anthropic's Messages API.

use inquest_models::{Error, Provider};
use inquest_stand_in::{Reply, Server};
use serde_json::json;

use crate::caller::*;
use crate::rules::*;

const MODELS: [&str; 3] = ["claude-haiku-5-5", "claude-sonnet-5-6", "claude-without-schemas"];

fn fault(status: u16, kind: &str, message: &str) -> Reply {
    Reply::json(status, json!({"type": "error", "error": {"type": kind, "message": message}}))
}

fn invalid(message: &str) -> Reply {
    fault(400, "invalid_request_error", message)
}

fn message(text: &str, stop_reason: &str, input_tokens: u64) -> Reply {
    let content = json!([{"type": "thinking", "thinking": "{\"summary\": \"a draft\"}"}, {"type": "text", "text": text}]);
    let usage = json!({"input_tokens": input_tokens, "output_tokens": 20});
    Reply::json(
        200,
        json!({"type": "message", "content": content, "stop_reason": stop_reason, "usage": usage}),
    )
}

fn anthropic() -> Server {
    enforce(|request| {
        require(
            request.header("x-api-key") == Some(KEY),
            fault(401, "authentication_error", "invalid x-api-key"),
        )?;
        require(
            request.header("anthropic-version") == Some("2023-06-01"),
            invalid("anthropic-version: missing"),
        )?;
        let known = |model: &str| {
            require(MODELS.contains(&model), fault(404, "not_found_error", &format!("model: {model}")))
        };
        if let Some(model) = request.path.strip_prefix("/v1/models/") {
            return known(model).map(|()| Reply::json(200, json!({"type": "model", "id": model})));
        }
        let body = posted_to(request, "/v1/messages")?;
        only_fields(&body, &["model", "max_tokens", "messages", "system", "output_config"])?;
        known(body["model"].as_str().unwrap())?;
        require(body["max_tokens"].is_u64(), invalid("max_tokens: Field required"))?;
        let roles: Vec<_> =
            body["messages"].as_array().unwrap().iter().map(|turn| turn["role"].as_str()).collect();
        require(!roles.contains(&Some("system")), invalid("Unexpected role"))?;
        require(roles.last() == Some(&Some("user")), invalid("This model does not support prefill"))?;
        if let Some(format) = body["output_config"].get("format") {
            require(body["model"] != MODELS[2], invalid("This model does not support output format."))?;
            only_fields(format, &["type", "schema"])?;
            strict_schema(&format["schema"], &["maxLength", "maxItems", "minimum", "maximum"])?;
        }
        let prompt = prompt_tokens(&body, 3);
        require(
            prompt <= 200_000,
            invalid(&format!("prompt is too long: {prompt} tokens > 200000 maximum")),
        )?;
        if prompt > 199_000 {
            return Ok(message(&ANSWER[..20], "model_context_window_exceeded", prompt));
        }
        Ok(message(ANSWER, "end_turn", prompt))
    })
}

#[tokio::test]
async fn the_default_models_answer_and_their_thinking_is_ignored() {
    let server = anthropic();
    for model in ["small", "large"] {
        assert_eq!(Caller::new(Provider::Anthropic, &server).answered(model).await, 1);
    }
    let body = server.received()[0].json();
    assert_eq!(body["system"], "Be brief.");
    assert_eq!(body["output_config"]["format"]["type"], "json_schema");
}

#[tokio::test]
async fn a_model_without_structured_output_gets_the_shape_in_its_prompt() {
    let server = anthropic();
    assert_eq!(Caller::new(Provider::Anthropic, &server).answered(MODELS[2]).await, 2);
    assert!(
        server.received()[1].json()["system"]
            .as_str()
            .unwrap()
            .contains(r#""summary": string (One sentence)"#)
    );
}

#[tokio::test]
async fn a_prompt_that_overflows_or_leaves_no_room_is_shrunk() {
    let server = anthropic();
    for tokens in [300_000, 199_500] {
        assert!(Caller::new(Provider::Anthropic, &server).shrinks("small", tokens).await > 180_000);
    }
}

#[tokio::test]
async fn a_reply_that_was_cut_or_broke_its_schema_is_repaired() {
    // Thinking had a share in the reply that was cut, so that one is first asked for with more room.
    let cases = [(&ANSWER[..30], "max_tokens", (170, 60)), (ANSWER, "schema_enforcement_failed", (120, 40))];
    for (text, stop, tokens) in cases {
        let server = Server::start(move |request| match is_repair(request) {
            true => message(ANSWER, "end_turn", 70),
            false => message(text, stop, 50),
        });
        let completion =
            Caller::new(Provider::Anthropic, &server).complete("small", &request(100, 500)).await;
        assert_eq!(completion.result.unwrap(), ANSWER);
        assert_eq!((completion.input_tokens, completion.output_tokens), tokens);
    }
}

#[tokio::test]
async fn a_refusal_is_a_bad_reply() {
    let server = always(message("", "refusal", 50));
    let error = Caller::new(Provider::Anthropic, &server).failure("small").await;
    assert!(matches!(error, Error::BadReply(message) if message.contains("refused")));
    assert_eq!(server.received().len(), 1);
}

#[tokio::test]
async fn an_overload_is_retried_and_an_empty_account_is_not() {
    let cases = [
        (fault(529, "overloaded_error", "Overloaded"), 4, "Overloaded"),
        (invalid("Your credit balance is too low"), 1, "out of credit"),
    ];
    for (reply, requests, phrase) in cases {
        let server = always(reply);
        assert_says(&Caller::new(Provider::Anthropic, &server).failure("small").await, &[phrase]);
        assert_eq!(server.received().len(), requests);
    }
}

#[tokio::test]
async fn a_check_looks_the_model_up() {
    let server = anthropic();
    let caller = Caller::new(Provider::Anthropic, &server);
    assert_eq!(caller.check("large").await, Ok(()));
    assert_says(&caller.check("../a b?").await.unwrap_err(), &["does not serve", "INQUEST_MODEL"]);
    assert_eq!(server.received()[1].path, "/v1/models/%2E%2E%2Fa%20b%3F");
    assert_says(&caller.with_key("wrong").check("large").await.unwrap_err(), &["ANTHROPIC_API_KEY"]);
    assert_eq!(server.received().len(), 3);
}
