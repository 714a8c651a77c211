//! OpenRouter, LM Studio, vLLM and Azure, where they differ from OpenAI.

use inquest_models::*;
use inquest_stand_in::{Reply, Server};
use serde_json::{Value, json};

use crate::caller::*;
use crate::rules::*;

fn caller(server: &Server) -> Caller {
    Caller::new(Provider::OpenAiCompatible, server)
}

fn upstream(raw: Value) -> Reply {
    let metadata = json!({"provider_name": "Acme", "raw": raw});
    Reply::json(
        400,
        json!({"error": {"message": "Provider returned error", "code": 400, "metadata": metadata}}),
    )
}

#[tokio::test]
async fn reasoning_that_uses_up_the_cap_gets_a_larger_one_from_then_on() {
    let server = Server::start(|request| {
        let usage = json!({"completion_tokens": 500, "completion_tokens_details": {"reasoning_tokens": 500}});
        let spent =
            json!({"choices": [{"message": {"content": null}, "finish_reason": "length"}], "usage": usage});
        if request.json()["max_tokens"].as_u64() < Some(3_000) { Reply::json(200, spent) } else { answer(9) }
    });
    let caller = caller(&server);
    let endpoint = caller.endpoint("thinker");
    for requests in [2, 1] {
        let completion = complete(&caller, &endpoint, &request(100, 500)).await;
        assert_eq!((completion.result.as_deref(), completion.attempts.len()), (Ok(ANSWER), requests));
    }
    let last = server.received()[2].json();
    assert!(last["max_tokens"].as_u64() < Some(8_192 - 100) && last["reasoning_effort"] == "low", "{last}");
}

#[tokio::test]
async fn openrouters_upstream_error_is_shown_and_acted_on() {
    let server = always(upstream(format!("this region is closed to {KEY}").into()));
    assert_says(
        &caller(&server).with_key(KEY).failure("small").await,
        &["Acme: this region is closed to [hidden]"],
    );

    let about_schema = json!({"error": {"message": "json_schema is not available"}});
    for raw in [about_schema.to_string().into(), about_schema] {
        let server = enforce(move |request| {
            require(!request.body.contains("json_schema"), upstream(raw.clone())).map(|()| answer(9))
        });
        assert_eq!(caller(&server).answered("small").await, 2);
    }
}

#[tokio::test]
async fn each_wording_of_a_full_context_shrinks_the_prompt() {
    let wordings = [
        ("Cannot truncate prompt with n_keep (6000) >= n_ctx (5500)", 4_000),
        ("The number of tokens to keep from the initial prompt is greater than the context length.", 3_000),
        ("Context size has been exceeded.", 3_000),
        (
            "You passed 4501 input tokens and requested 1000 output tokens. However, the model's context length is only 5500 tokens.",
            3_000,
        ),
    ];
    for (wording, least) in wordings {
        let server = enforce(move |request| {
            require(prompt_tokens(&request.json(), 3) < 5_000, error(400, "", wording)).map(|()| answer(9))
        });
        assert!(caller(&server).shrinks("small", 6_000).await >= least, "{wording}");
    }
}

#[tokio::test]
async fn a_name_that_is_not_listed_is_settled_by_asking_it() {
    let server = Server::start(|request| match request.json()["model"].as_str() {
        None => listing(&["acme/big", "acme/small"], "acme"),
        Some("acme/big:nitro") => completion("", "length", 9, 1),
        Some(_) => error(400, "", "that is not a valid ID"),
    });
    assert_eq!(caller(&server).check("acme/big:nitro").await, Ok(()));
    assert_says(
        &caller(&server).check("acme/huge").await.unwrap_err(),
        &["does not serve", "it lists acme/big"],
    );
}

#[tokio::test]
async fn the_whole_context_is_that_which_the_server_states() {
    let entries = [
        (json!({"id": "m", "context_length": 1_000_000}), 128_000),
        (json!({"id": "m", "max_model_len": 4_096}), 4_096),
        (json!({"id": "m.gguf", "owned_by": "llamacpp", "meta": {"n_ctx_train": 131_072}}), 8_192),
        (json!({"id": "m"}), 32_000),
    ];
    for (entry, context) in entries {
        let server = always(Reply::json(200, json!({"data": [entry]})));
        let mut caller = caller(&server);
        let found = with_whole_context(&caller, &caller.endpoint("m:nitro")).await.budget();
        caller.settings.context_tokens = Some(context);
        assert_eq!(found, with_whole_context(&caller, &caller.endpoint("m")).await.budget());
        assert_eq!(server.received().len(), 1, "a context that the user has set is not asked for");
    }
}
