//! Groq on its free tier.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use inquest_models::{Error, Provider};
use inquest_stand_in::{Reply, Server};
use serde_json::json;

use crate::caller::*;
use crate::rules::*;

const MODELS: [&str; 3] = ["openai/gpt-oss-20b", "openai/gpt-oss-120b", "qwen/qwen3-32b"];
const FIELDS: [&str; 6] =
    ["model", "messages", "max_completion_tokens", "temperature", "reasoning_effort", "response_format"];

/// A minute passes whenever it asks for a wait. It counts tokens as densely as the client's estimate does.
fn groq() -> Server {
    let spent = Mutex::new(HashMap::<String, u64>::new());
    enforce(move |request| {
        bearer(request)?;
        if request.path == "/openai/v1/models" {
            return Ok(listing(&MODELS, "Groq"));
        }
        let body = posted_to(request, "/openai/v1/chat/completions")?;
        only_fields(&body, &FIELDS)?;
        chat_format(&body, &["maxLength", "maxItems", "minimum", "maximum"])?;
        let model = body["model"].as_str().unwrap();
        require(
            model != "llama-3.1-8b-instant",
            error(404, "model_decommissioned", "It is no longer supported."),
        )?;
        require(MODELS.contains(&model), error(404, "model_not_found", "The model does not exist."))?;
        let (levels, schemas) = (["low", "medium", "high"], model.contains("gpt-oss"));
        let effort = body["reasoning_effort"].as_str().is_none_or(|level| schemas && levels.contains(&level));
        require(effort, error(400, "", "`reasoning_effort` is invalid"))?;
        let format = schemas || body["response_format"]["type"] != "json_schema";
        require(format, error(400, "", "This model does not support response format `json_schema`"))?;

        let prompt = prompt_tokens(&body, 3);
        let requested = prompt + body["max_completion_tokens"].as_u64().unwrap_or(65_536);
        let limit = |status, message: String| {
            Reply::json(
                status,
                json!({"error": {"message": message, "type": "tokens", "code": "rate_limit_exceeded"}}),
            )
        };
        let message =
            format!("Request too large for model `{model}` (TPM): Limit 8000, Requested {requested}, please");
        require(requested <= 8_000, limit(413, message))?;
        let mut spent = spent.lock().unwrap();
        let used = spent.remove(model).unwrap_or(0);
        let message = format!("Rate limit reached (TPM): Limit 8000, Used {used}, Requested {requested}.");
        require(used + requested <= 8_000, limit(429, message).with_header("retry-after", "23"))?;
        spent.insert(model.to_owned(), used + requested);
        Ok(answer(prompt))
    })
}

fn failed_generation(text: &str) -> Reply {
    let error = json!({"message": "Failed to generate JSON.", "code": "json_validate_failed", "failed_generation": text});
    Reply::json(400, json!({"error": error}))
}

#[tokio::test]
async fn gpt_oss_gets_a_strict_schema_and_other_models_json_mode() {
    let server = groq();
    let caller = Caller::new(Provider::Groq, &server);
    assert_eq!(caller.answered("small").await, 1);
    assert_eq!(caller.answered("qwen/qwen3-32b").await, 1);
    let [strict, loose] = [0, 1].map(|at| server.received()[at].json());
    assert_eq!(strict["reasoning_effort"], "low");
    let format = &strict["response_format"]["json_schema"];
    assert_eq!(format["strict"], true);
    assert_eq!(
        format["schema"]["properties"]["maximum"],
        json!({"type": "number", "description": "minimum 0; maximum 1"})
    );
    assert_eq!(loose["response_format"]["type"], "json_object");
}

#[tokio::test]
async fn a_whole_question_fits_one_minute_and_the_next_waits_as_told() {
    let server = groq();
    let caller = Caller::new(Provider::Groq, &server);
    let input = caller.endpoint("small").budget().input;
    let stages =
        [("small", 250, 150), ("small", input, 1_200), ("small", input * 2 / 5, 700), ("large", input, 900)];
    for (model, tokens, cap) in stages {
        assert_eq!(caller.complete(model, &request(tokens, cap)).await.attempts.len(), 1);
    }
    let next = caller.complete("small", &request(input, 1_200)).await;
    assert_eq!(next.result.unwrap(), ANSWER);
    assert_eq!(*caller.waits.lock().unwrap(), [Duration::from_secs(23)]);
}

#[tokio::test]
async fn a_request_over_the_allowance_is_shrunk() {
    let server = groq();
    let fits = Caller::new(Provider::Groq, &server).shrinks("small", 20_000).await;
    assert!((6_000..7_000).contains(&fits), "{fits}");
}

#[tokio::test]
async fn a_daily_quota_is_reported_with_its_wait() {
    let message = "Rate limit reached on tokens per day (TPD): Limit 200000, Used 199000, Requested 4000.";
    let server = always(error(429, "rate_limit_exceeded", message).with_header("retry-after", "600"));
    assert_says(&Caller::new(Provider::Groq, &server).failure("small").await, &["600 s", "tokens per day"]);
    assert_eq!(server.received().len(), 1);
}

#[tokio::test]
async fn a_retired_model_names_the_setting_to_change() {
    let server = groq();
    let mut caller = Caller::new(Provider::Groq, &server);
    caller.settings.small = Some("llama-3.1-8b-instant".into());
    caller.settings.large = Some("llama-3.3-70b-versatile".into());
    assert_says(
        &caller.failure("small").await,
        &["llama-3.1-8b-instant", "retired", "`small` under [providers.groq]"],
    );
    assert_says(&caller.failure("large").await, &["retired", "INQUEST_MODEL", "`large`"]);
    assert_says(&caller.check("large").await.unwrap_err(), &["openai/gpt-oss-120b", "`large`"]);
}

#[tokio::test]
async fn a_failed_generation_is_read_when_it_is_only_fenced() {
    let server = always(failed_generation(&format!("```json\n{ANSWER}\n```")));
    assert_eq!(Caller::new(Provider::Groq, &server).answered("small").await, 1);
}

#[tokio::test]
async fn a_failed_generation_that_was_cut_off_is_repaired_once() {
    for text in [&ANSWER[..20], "max completion tokens reached before generating a valid document"] {
        let server = Server::start(
            move |request| if is_repair(request) { answer(9) } else { failed_generation(text) },
        );
        assert_eq!(Caller::new(Provider::Groq, &server).answered("small").await, 2);
        assert!(server.received()[1].body.contains("much shorter"));
    }
    let server = always(failed_generation(""));
    assert!(matches!(Caller::new(Provider::Groq, &server).failure("small").await, Error::BadReply(_)));
    assert_eq!(server.received().len(), 2);
}

#[tokio::test]
async fn a_check_spends_no_tokens_and_finds_a_bad_key() {
    let server = groq();
    assert_eq!(Caller::new(Provider::Groq, &server).check("large").await, Ok(()));
    let error =
        Caller::new(Provider::Groq, &server).with_key("gsk_wrong_key").check("large").await.unwrap_err();
    assert_says(&error, &["GROQ_API_KEY", "Bearer [hidden]"]);
    assert!(server.received().iter().all(|request| request.method == "GET"));
}
