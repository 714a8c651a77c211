//! Two turns with a tool, in each provider's own form.

use inquest_models::*;
use inquest_stand_in::{Reply, Server};
use serde_json::{Value, json};

use crate::caller::*;
use crate::rules::*;

const RESULT: &str = "1 of 1 lines";

/// Has the model call `grep` twice. Returns the second turn, and the last request.
async fn two_turns(provider: Provider, server: &Server) -> (Completion<Said>, Value) {
    let caller = Caller::new(provider, server);
    let endpoint = caller.endpoint("small");
    let schema = json!({"type": "object", "properties": {"pattern": {"type": "string"}}});
    let tools = vec![Tool { name: "grep".into(), description: "Finds lines".into(), schema }];
    let mut conversation = Conversation { opening: request(100, 500), tools, rounds: Vec::new() };
    let said = converse(&caller, &endpoint, &conversation, None).await.result.unwrap();
    assert_eq!((said.calls[0].tool.as_str(), &said.calls[0].arguments), ("grep", &json!({"pattern": "tax"})));
    conversation.rounds.push(Round { said, results: vec![RESULT.into()] });
    let second = converse(&caller, &endpoint, &conversation, None).await;
    assert_eq!(second.attempts.len(), 1, "what the first turn found out is kept");
    (second, server.received().pop().unwrap().json())
}

fn chat_call() -> Reply {
    let call = json!({"id": "c1", "type": "function", "function": {"name": "grep", "arguments": r#"{"pattern":"tax"}"#}});
    let message = json!({"content": null, "reasoning": "Hm.", "tool_calls": [call]});
    let usage = json!({"prompt_tokens": 900, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 800}});
    Reply::json(
        200,
        json!({"choices": [{"message": message, "finish_reason": "tool_calls"}], "usage": usage}),
    )
}

#[tokio::test]
async fn anthropic_gets_its_signed_thinking_back_and_is_asked_to_cache() {
    let thinking = json!({"type": "thinking", "thinking": "", "signature": "signed"});
    let call = json!({"type": "tool_use", "id": "toolu_1", "name": "grep", "input": {"pattern": "tax"}});
    let usage = json!({"input_tokens": 4, "cache_creation_input_tokens": 96, "cache_read_input_tokens": 800, "output_tokens": 9});
    let content = json!([thinking, {"type": "text", "text": ""}, call]);
    let server =
        always(Reply::json(200, json!({"content": content, "stop_reason": "tool_use", "usage": usage})));
    let (second, body) = two_turns(Provider::Anthropic, &server).await;
    assert_eq!((second.input_tokens, second.cached_tokens), (900, 800));
    assert_eq!(body["messages"][1], json!({"role": "assistant", "content": [thinking, call]}));
    assert_eq!(
        body["messages"][2]["content"],
        json!([{"type": "tool_result", "tool_use_id": "toolu_1", "content": RESULT}])
    );
    assert_eq!(body["tools"][0]["input_schema"]["type"], "object");
    assert_eq!(
        (&body["cache_control"]["type"], &body["output_config"]["effort"]),
        (&json!("ephemeral"), &json!("medium"))
    );
}

#[tokio::test]
async fn openai_takes_tools_through_responses_and_stores_nothing() {
    let reasoning = json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"});
    let call = json!({"type": "function_call", "call_id": "c1", "name": "grep", "arguments": r#"{"pattern":"tax"}"#});
    let usage =
        json!({"input_tokens": 900, "input_tokens_details": {"cached_tokens": 800}, "output_tokens": 9});
    let reply = Reply::json(200, json!({"error": null, "output": [reasoning, call], "usage": usage}));
    let server = enforce(move |request| posted_to(request, "/v1/responses").map(|_| reply.clone()));
    let (second, body) = two_turns(Provider::OpenAi, &server).await;
    assert_eq!(
        (second.cached_tokens, &body["store"], &body["tools"][0]["name"]),
        (800, &json!(false), &json!("grep"))
    );
    let result = json!({"type": "function_call_output", "call_id": "c1", "output": RESULT});
    assert_eq!(body["input"].as_array().unwrap()[2..], [reasoning, call, result]);
}

#[tokio::test]
async fn groq_and_a_gateway_without_responses_take_them_in_chat_completions() {
    for provider in [Provider::Groq, Provider::OpenAi] {
        let server = Server::start(|request| match request.path.ends_with("/chat/completions") {
            true => chat_call(),
            false => Reply::text(404, "Not Found"),
        });
        let (second, body) = two_turns(provider, &server).await;
        assert_eq!(second.cached_tokens, 800);
        assert!(only_fields(&body["messages"][2], &["role", "content", "tool_calls"]).is_ok());
        assert_eq!(body["messages"][3], json!({"role": "tool", "tool_call_id": "c1", "content": RESULT}));
    }
}

#[tokio::test]
async fn ollama_gives_arguments_as_an_object_and_takes_results_by_name() {
    let message = json!({"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "grep", "arguments": {"pattern": "tax"}}}]});
    let server = always(Reply::json(200, json!({"message": message, "done": true})));
    let (_, body) = two_turns(Provider::Ollama, &server).await;
    assert_eq!(body["messages"][2], message);
    assert_eq!(body["messages"][3], json!({"role": "tool", "tool_name": "grep", "content": RESULT}));
}

#[tokio::test]
async fn a_server_that_refuses_or_ignores_tools_is_asked_for_json() {
    let refusals = [
        error(404, "", "No endpoints found that support tool use."),
        error(400, "", "\"auto\" tool choice requires --enable-auto-tool-choice"),
        Reply::chat("I would look for the tax."),
    ];
    for refusal in refusals {
        let server = Server::start(move |request| match request.json()["tools"].is_null() {
            true => Reply::chat(
                "```json\n{\"calls\": [{\"name\": \"grep\", \"arguments\": {\"pattern\": \"tax\"}}]}\n```",
            ),
            false => refusal.clone(),
        });
        let (_, body) = two_turns(Provider::OpenAiCompatible, &server).await;
        assert!(
            body["messages"][0]["content"]
                .as_str()
                .unwrap()
                .contains("grep {\"pattern\": string}: Finds lines")
        );
        assert_eq!(body["messages"][3], json!({"role": "user", "content": RESULT}));
    }
}
