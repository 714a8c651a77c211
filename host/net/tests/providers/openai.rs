//! OpenAI, whose models each refuse different parameters.

use inquest_models::{Error, Provider};
use inquest_stand_in::{Reply, Server};
use serde_json::json;

use crate::caller::*;
use crate::rules::*;

fn unsupported(code: &str, param: &str) -> Reply {
    Reply::json(
        400,
        json!({"error": {"message": "Not supported with this model.", "param": param, "code": code}}),
    )
}

/// Two of its models belie their names, and its key may not list models.
fn openai() -> Server {
    enforce(|request| {
        bearer(request)?;
        require(request.path != "/v1/models", error(403, "", "Missing scopes: api.model.read"))?;
        let body = posted_to(request, "/v1/chat/completions")?;
        chat_format(&body, &["maxLength"])?;
        let reasons = match body["model"].as_str().unwrap() {
            "gpt-6-luna" | "gpt-6.2-sol" | "gpt-4-reasoner" => true,
            "gpt-4o" | "chat-latest" => false,
            _ => {
                return Err(error(
                    404,
                    "model_not_found",
                    "The model does not exist or you do not have access.",
                ));
            }
        };
        require(
            !reasons || body["max_tokens"].is_null(),
            unsupported("unsupported_parameter", "max_tokens"),
        )?;
        require(!reasons || body["temperature"].is_null(), unsupported("unsupported_value", "temperature"))?;
        require(
            reasons || body["reasoning_effort"].is_null(),
            unsupported("unsupported_parameter", "reasoning_effort"),
        )?;
        let prompt = prompt_tokens(&body, 4);
        let message = format!(
            "This model's maximum context length is 128000 tokens. However, your messages resulted in {prompt} tokens."
        );
        require(prompt < 128_000, error(400, "context_length_exceeded", &message))?;
        let requested = prompt + body["max_completion_tokens"].as_u64().unwrap();
        let message = format!("On tokens per min (TPM): Limit 30000, Requested {requested}.");
        require(
            reasons || requested <= 30_000,
            error(429, "rate_limit_exceeded", &message).with_header("retry-after", "1"),
        )?;
        Ok(answer(prompt))
    })
}

#[tokio::test]
async fn known_models_accept_the_first_request() {
    let server = openai();
    for model in ["small", "large", "gpt-4o"] {
        assert_eq!(Caller::new(Provider::OpenAi, &server).answered(model).await, 1);
    }
    let [reasoning, plain] = [0, 2].map(|at| server.received()[at].json());
    assert_eq!(reasoning["max_completion_tokens"], 500 + 2_048);
    assert_eq!(plain["max_completion_tokens"], 500);
    assert_eq!(plain["response_format"]["json_schema"]["schema"]["properties"]["files"]["maxItems"], 3);
}

#[tokio::test]
async fn a_refused_parameter_or_value_is_dropped() {
    let server = openai();
    for model in ["gpt-4-reasoner", "chat-latest"] {
        assert_eq!(Caller::new(Provider::OpenAi, &server).answered(model).await, 2);
    }
}

#[tokio::test]
async fn a_reasoning_model_behind_the_compatible_provider_is_adapted_to() {
    let server = openai();
    assert_eq!(
        Caller::new(Provider::OpenAiCompatible, &server).with_key(KEY).answered("gpt-6-luna").await,
        4
    );
    assert_eq!(server.received()[3].json()["response_format"]["type"], "json_schema");
}

#[tokio::test]
async fn a_429_that_waiting_cannot_help_is_shrunk() {
    let server = openai();
    let caller = Caller::new(Provider::OpenAi, &server);
    assert!(caller.shrinks("gpt-4o", 60_000).await > 35_000);
    assert!(caller.waits.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_prompt_over_the_context_is_shrunk() {
    let server = openai();
    assert!(Caller::new(Provider::OpenAi, &server).shrinks("small", 200_000).await > 150_000);
}

#[tokio::test]
async fn an_empty_account_is_not_waited_for() {
    let server = always(error(429, "insufficient_quota", "You exceeded your current quota."));
    assert_says(&Caller::new(Provider::OpenAi, &server).failure("small").await, &["out of credit"]);
    assert_eq!(server.received().len(), 1);
}

#[tokio::test]
async fn a_refusal_is_reported_and_not_repaired() {
    let message = json!({"content": null, "refusal": "I can't help with that."});
    let server =
        always(Reply::json(200, json!({"choices": [{"message": message, "finish_reason": "stop"}]})));
    let error = Caller::new(Provider::OpenAi, &server).failure("small").await;
    assert!(matches!(error, Error::BadReply(_)));
    assert_says(&error, &["refused", "I can't help"]);
    assert_eq!(server.received().len(), 1);
}

#[tokio::test]
async fn a_bad_key_is_named_and_not_repeated() {
    let server = openai();
    let caller = Caller::new(Provider::OpenAi, &server).with_key("sk-wrong-key");
    let completion = caller.complete("small", &request(100, 500)).await;
    assert!(!format!("{completion:?}").contains("sk-wrong-key"));
    assert_says(&completion.result.unwrap_err(), &["did not accept the API key", "OPENAI_API_KEY"]);
}

#[tokio::test]
async fn a_key_that_may_not_list_models_is_checked_with_a_tiny_request() {
    let server = openai();
    let caller = Caller::new(Provider::OpenAi, &server);
    assert_eq!(caller.check("gpt-4o").await, Ok(()));
    assert_eq!(server.received()[1].json()["max_completion_tokens"], 1);
    assert_says(&caller.check("gpt-0").await.unwrap_err(), &["does not serve the model gpt-0"]);
}
