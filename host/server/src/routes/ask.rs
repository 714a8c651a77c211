//! Answers a question, at once or as a stream of events. Either way the work belongs to the
//! reply, so a client that goes away cancels it.

use std::sync::Arc;
use std::task::{Poll, ready};

use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures_util::{StreamExt, stream};
use inquest_operations::ask::Ask;
use inquest_operations::{Event, Events};
use inquest_pipeline::reply::Answer;
use inquest_pipeline::types::Evidence;
use serde::Serialize;
use serde_json::json;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use crate::error::{JsonReply, Refusal};
use crate::extract::{Body, Permitted};
use crate::request_log::RequestLog;

/// Answers a question. "Not found here" is an answer too, with `found` false.
#[utoipa::path(post, path = "/api/query", request_body = Ask, responses((status = OK, body = Answer)))]
pub(super) async fn query(caller: Permitted<Ask>, Body(ask): Body<Ask>) -> JsonReply<Answer> {
    Ok(Json(caller.call(ask).await?.answer))
}

enum Message {
    Progress(sse::Event),
    End(Result<Box<Answer>, Refusal>),
}

/// Answers a question as server-sent events.
///
/// They are `indexing`, `stage_started`, `look_up`, `retry`, `evidence`, `answer_text` and `stage_finished`, and
/// at the end `answer` or `error`.
#[utoipa::path(
    post, path = "/api/query/stream", request_body = Ask,
    responses((status = OK, body = String, content_type = "text/event-stream"))
)]
pub(super) async fn stream(
    caller: Permitted<Ask>,
    Extension(log): Extension<Arc<RequestLog>>,
    Body(ask): Body<Ask>,
) -> Result<Response, Refusal> {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let progress = sender.clone();
    let events: Events = Arc::new(move |event| {
        // Sending fails only when the client has gone, which ends the work as well.
        server_sent(event).map(|event| progress.send(Message::Progress(event)));
    });
    let work = AbortOnDropHandle::new(tokio::spawn(async move {
        let _log = log;
        let outcome = caller.context.with_listener(events).call(ask).await;
        sender
            .send(Message::End(outcome.map(|answered| Box::new(answered.answer)).map_err(Refusal::from)))
            .ok();
    }));
    let first = receiver.recv().await;
    if let Some(Message::End(Err(refusal))) = first {
        return Err(refusal);
    }
    // It ends with the answer, since a refresh that the question did not wait for may still hold a sender.
    let mut has_ended = matches!(first, Some(Message::End(_)));
    let rest = stream::poll_fn(move |context| {
        let _alive = &work;
        if has_ended {
            return Poll::Ready(None);
        }
        let message = ready!(receiver.poll_recv(context));
        has_ended = matches!(message, Some(Message::End(_)));
        Poll::Ready(message)
    });
    let events = stream::iter(first).chain(rest).map(|message| {
        Ok::<_, std::convert::Infallible>(match message {
            Message::Progress(event) => event,
            Message::End(Ok(reply)) => named("answer", reply),
            Message::End(Err(refusal)) => named("error", refusal.body()),
        })
    });
    // The header stops nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response())
}

fn named(name: &str, data: impl Serialize) -> sse::Event {
    sse::Event::default().event(name).data(json!(data).to_string())
}

/// What a client is told of an event, if anything.
fn server_sent(event: Event<'_>) -> Option<sse::Event> {
    let place = |evidence: &&Evidence| {
        let Evidence { repository, path, name, start_line, end_line, .. } = evidence;
        json!({ "repo_name": repository, "file_path": path, "chunk_name": name, "start_line": start_line, "end_line": end_line })
    };
    Some(match event {
        // At most about a hundred of them, however many files there are.
        Event::Indexing { repository, done, total } if done == total || done % (total / 100 + 1) == 0 => {
            named("indexing", json!({ "repo_name": repository, "done": done, "total": total }))
        }
        Event::StageStarted { stage, model } => {
            named("stage_started", json!({ "stage": stage, "model": model }))
        }
        Event::Evidence(found) => {
            named("evidence", json!({ "evidence": found.iter().map(place).collect::<Vec<_>>() }))
        }
        Event::Retrying { stage, retry } => named(
            "retry",
            json!({ "stage": stage, "attempt": retry.attempt, "reason": retry.reason, "wait_ms": retry.wait.as_millis() as u64 }),
        ),
        Event::LookedUp { stage, look_up } => named(
            "look_up",
            json!({ "stage": stage, "tool": look_up.tool, "target": look_up.target, "summary": look_up.summary }),
        ),
        Event::AnswerText { text, is_restart } => {
            named("answer_text", json!({ "text": text, "restart": is_restart }))
        }
        Event::StageFinished { stage, latency_ms, error } => {
            named("stage_finished", json!({ "stage": stage, "latency_ms": latency_ms, "error": error }))
        }
        _ => return None,
    })
}
