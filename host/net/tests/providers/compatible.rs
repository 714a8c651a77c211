//! llama.cpp, and other servers that speak some of OpenAI's API.

use inquest_models::Provider;
use inquest_stand_in::{Reply, Server};
use serde_json::json;

use crate::caller::*;
use crate::rules::*;

fn caller(server: &Server) -> Caller {
    Caller::new(Provider::OpenAiCompatible, server)
}

/// With a context of 4,096 tokens. Older builds send their errors with the status 200.
fn llama_cpp(error_status: u16) -> Server {
    enforce(move |request| {
        if request.path == "/v1/models" {
            return Ok(listing(&["model.gguf"], "llamacpp"));
        }
        let body = posted_to(request, "/v1/chat/completions")?;
        require(body["max_tokens"].is_u64(), Reply::text(400, "it would write until the context is full"))?;
        let prompt = prompt_tokens(&body, 2);
        let error = json!({
            "code": 400, "message": "too long", "type": "exceed_context_size_error", "n_prompt_tokens": prompt, "n_ctx": 4_096,
        });
        require(prompt < 4_096, Reply::json(error_status, json!({"error": error})))?;
        Ok(match 4_096 - prompt {
            left @ ..500 => completion(&ANSWER[..20], "length", prompt, left),
            _ => completion(&format!("<think>Hm.</think>{ANSWER}"), "stop", prompt, 20),
        })
    })
}

#[tokio::test]
async fn llama_cpp_needs_no_key_or_model_and_keeps_the_bounds() {
    let server = llama_cpp(400);
    assert_eq!(caller(&server).answered("small").await, 1);
    let request = &server.received()[0];
    assert_eq!((request.header("authorization"), request.json().get("model")), (None, None));
    let schema = &request.json()["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["properties"]["files"]["items"]["properties"]["path"]["maxLength"], 200);
    assert!(request.json()["messages"][0]["content"].as_str().unwrap().contains("at most 3 items"));
    assert_eq!(caller(&server).check("any name").await, Ok(()));
}

#[tokio::test]
async fn a_prompt_over_the_context_is_shrunk_even_when_the_error_is_in_a_200() {
    for status in [400, 200] {
        assert!(caller(&llama_cpp(status)).shrinks("small", 6_000).await > 1_700);
    }
}

#[tokio::test]
async fn a_reply_that_fills_the_context_shrinks_the_prompt() {
    assert!(caller(&llama_cpp(400)).shrinks("small", 2_300).await > 1_600);
}

#[tokio::test]
async fn a_refused_schema_falls_back_to_json_mode_and_then_to_the_prompt() {
    let server = enforce(|request| {
        let refusal = Reply::json(
            422,
            json!({"detail": [{"loc": ["body", "response_format"], "msg": "Extra inputs"}]}),
        );
        require(request.json()["response_format"].is_null(), refusal).map(|()| Reply::chat(ANSWER))
    });
    assert_eq!(caller(&server).answered("small").await, 3);
    assert_eq!(server.received()[1].json()["response_format"]["type"], "json_object");
}

#[tokio::test]
async fn a_grammar_that_does_not_compile_loses_only_its_bounds() {
    let server = enforce(|request| {
        require(!request.body.contains("maxLength"), error(500, "", "Failed to parse grammar"))
            .map(|()| answer(9))
    });
    assert_eq!(caller(&server).answered("small").await, 2);
    assert_eq!(server.received()[1].json()["response_format"]["type"], "json_schema");
}

#[tokio::test]
async fn a_template_without_a_system_role_gets_one_message() {
    let server = enforce(|request| {
        require(
            request.json()["messages"][0]["role"] == "user",
            error(400, "", "System role not supported"),
        )?;
        Ok(answer(9))
    });
    assert_eq!(caller(&server).answered("small").await, 2);
    assert!(server.received()[1].json()["messages"][0]["content"].as_str().unwrap().starts_with("Be brief."));
}

#[tokio::test]
async fn a_server_that_needs_a_model_or_a_key_says_which_setting() {
    let server = always(error(400, "", "you must provide a model parameter"));
    assert_says(&caller(&server).failure("small").await, &["needs a model's name", "INQUEST_MODEL"]);
    let server = always(Reply::text(401, "Unauthorized"));
    assert_says(&caller(&server).failure("small").await, &["needs an API key", "INQUEST_API_KEY"]);
}

#[tokio::test]
async fn a_web_page_is_summed_up_by_its_title() {
    let page = "<!DOCTYPE html><html><head><title>Front door</title></head><body><p>Hello</p></body></html>";
    for (status, advice) in [(200, "INQUEST_BASE_URL"), (404, "INQUEST_BASE_URL"), (502, "Try again later")] {
        let server = always(Reply::text(status, page));
        for error in
            [caller(&server).failure("small").await, caller(&server).check("small").await.unwrap_err()]
        {
            assert_says(&error, &["an HTML page titled \"Front door\"", advice]);
            assert!(!error.to_string().contains('<'));
        }
    }
}

#[tokio::test]
async fn json_that_is_not_a_reply_points_at_the_base_url() {
    for body in [json!({"choices": []}), json!([1]), json!(null), json!({"status": "ok"})] {
        assert_says(&caller(&always(Reply::json(200, body))).failure("small").await, &["INQUEST_BASE_URL"]);
    }
}

#[tokio::test]
async fn a_server_without_a_list_of_models_is_checked_with_a_tiny_request() {
    let server = Server::start(|request| match request.method.as_str() {
        "GET" => Reply::json(404, json!({"message": "Route GET:/v1/models not found"})),
        _ => completion("", "length", 9, 1),
    });
    assert_eq!(caller(&server).check("mine").await, Ok(()));
    assert_eq!(server.received()[1].json()["max_tokens"], 1);
}
