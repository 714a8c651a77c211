//! An answer that is heard while it is written, in each provider's own form.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use inquest_models::*;
use inquest_stand_in::{Reply, Server};
use serde_json::{Value, json};

use crate::caller::*;
use crate::rules::*;

const PARTS: [&str; 3] = ["It rou", "nds é ☃", " first."];

/// Returns the reply, and what a listener would have on show at its end. A restart is shown as `|`.
async fn listen(provider: Provider, server: &Server) -> (Completion<Said>, String) {
    let caller = Caller::new(provider, server);
    let heard = Mutex::new(String::new());
    let listener =
        |word: Heard<'_>| *heard.lock().unwrap() += if let Heard::Text(text) = word { text } else { "|" };
    let conversation = Conversation { opening: request(100, 500), tools: Vec::new(), rounds: Vec::new() };
    let completion = converse(&caller, &caller.endpoint("small"), &conversation, Some(&listener)).await;
    (completion, heard.into_inner().unwrap())
}

fn stream(prefix: &str, events: impl IntoIterator<Item = Value>) -> Reply {
    Reply::text(200, &String::from_iter(events.into_iter().map(|event| format!("{prefix}{event}\r\n\r\n"))))
}

fn chunks(parts: &[&str]) -> Vec<Value> {
    parts.iter().map(|part| json!({"choices": [{"delta": {"content": part}}], "usage": null})).collect()
}

fn chat(parts: &[&str]) -> Reply {
    let end = json!({"choices": [{"delta": {}, "finish_reason": "stop"}]});
    let usage = json!({"choices": [], "usage": {"prompt_tokens": 70, "completion_tokens": 9}});
    stream("data: ", chunks(parts).into_iter().chain([end, usage]))
}

#[tokio::test]
async fn each_dialect_gives_the_same_text_and_counts() {
    let start = json!({"type": "message_start", "message": {"content": [], "usage": {"input_tokens": 70, "output_tokens": 1}}});
    let deltas = PARTS
        .map(|part| json!({"type": "content_block_delta", "delta": {"type": "text_delta", "text": part}}));
    let end =
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 9}});
    let anthropic = stream(
        "event: any\ndata: ",
        [start].into_iter().chain(deltas).chain([end, json!({"type": "message_stop"})]),
    );
    let lines = PARTS.map(|part| json!({"message": {"content": part}, "done": false}));
    let end = json!({"message": {"content": ""}, "done": true, "prompt_eval_count": 70, "eval_count": 9});
    let ollama = stream("", lines.into_iter().chain([end]));

    for (provider, reply) in
        [(Provider::OpenAi, chat(&PARTS)), (Provider::Anthropic, anthropic), (Provider::Ollama, ollama)]
    {
        let server = always(reply);
        let (completion, heard) = listen(provider, &server).await;
        assert_eq!((completion.result.unwrap().text, heard), (PARTS.concat(), PARTS.concat()), "{provider}");
        assert_eq!((completion.input_tokens, completion.output_tokens), (70, 9));
        assert_eq!(server.received()[0].json()["stream"], true);
    }
}

#[tokio::test]
async fn neither_a_thought_nor_a_key_in_pieces_is_heard() {
    let server = always(chat(&["<thi", "nk>Hm, no.</th", "ink>\nUse ", &KEY[..9], &KEY[9..], " now."]));
    assert_eq!(listen(Provider::OpenAi, &server).await.1, "Use [hidden] now.");
}

#[tokio::test]
async fn a_stream_that_breaks_off_or_fails_is_started_again() {
    let failure = json!({"error": {"type": "overloaded_error", "message": "Overloaded"}});
    for ending in [None, Some(failure)] {
        let has_failed = AtomicBool::new(false);
        let server = Server::start(move |_| match has_failed.swap(true, Ordering::Relaxed) {
            false => stream("data: ", chunks(&["It ", "flo"]).into_iter().chain(ending.clone())),
            true => chat(&PARTS),
        });
        let (completion, heard) = listen(Provider::OpenAi, &server).await;
        assert_eq!(
            (completion.result.unwrap().text, heard),
            (PARTS.concat(), format!("It flo|{}", PARTS.concat()))
        );
    }
}

#[tokio::test]
async fn a_server_that_cannot_stream_still_answers() {
    let server = enforce(|request| {
        require(request.json()["stream"].is_null(), error(400, "", "Unknown field: stream_options"))?;
        Ok(Reply::chat("It rounds."))
    });
    assert_eq!(listen(Provider::OpenAiCompatible, &server).await.0.result.unwrap().text, "It rounds.");
}
