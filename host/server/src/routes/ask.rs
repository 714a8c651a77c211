//! Answers a question, at once or as a stream of events. Either way the work belongs to the
//! reply, so a client that goes away cancels it.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures_util::{StreamExt, stream};
use inquest_engine::{Corpus, Event, Events, Question};
use inquest_pipeline::reply::Reply;
use inquest_pipeline::request::given;
use inquest_pipeline::types::Evidence;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use utoipa::ToSchema;

use crate::error::{Answer, Refusal};
use crate::extract::{Body, check_name};
use crate::guard::Access;
use crate::{Service, Shared};

/// Other fields, such as `repo_path`, are ignored.
#[derive(Deserialize, ToSchema)]
pub(super) struct Query {
    question: String,
    #[serde(flatten)]
    repositories: Repositories,
    /// A name from `/api/presets`.
    preset: Option<String>,
    /// Continues that conversation.
    session_id: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub(super) struct Repositories {
    repo_name: String,
    /// More repositories, searched as one with the first.
    #[serde(default)]
    other_repo_names: Vec<String>,
}

impl Repositories {
    pub async fn open(&self, service: &Service, events: &Events) -> Result<Arc<Corpus>, Refusal> {
        let names: Vec<String> = [&self.repo_name]
            .into_iter()
            .chain(&self.other_repo_names)
            .map(|name| name.trim().to_owned())
            .collect();
        names.iter().try_for_each(|name| check_name("a repository's name", name))?;
        Ok(service.engine.registered_corpus(&names, events).await?)
    }
}

/// Refuses a question or a search that is empty or too long.
pub(super) fn check_text(text: &str) -> Result<(), Refusal> {
    let status =
        if text.trim().is_empty() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::PAYLOAD_TOO_LARGE };
    Corpus::check_question(text).map_err(|error| Refusal::new(status, error.to_string()))
}

async fn answer(service: &Service, access: Access, query: &Query, events: &Events) -> Result<Reply, Refusal> {
    let session_id = given(&query.session_id);
    check_text(&query.question)?;
    check_name("session_id", session_id.unwrap_or_default())?;
    let preset = service.presets.ready(&service.engine, given(&query.preset)).await?;
    if access == Access::Ask {
        preset.ensure_read_only().map_err(|error| Refusal::forbidden(error.to_string()))?;
    }
    let _place = service.questions.enter().await?;
    let corpus = query.repositories.open(service, events).await?;
    let question = Question { text: &query.question, corpus: &corpus, preset: &preset, session_id };
    let trace = service.engine.ask(&question, events).await?;
    service.metrics.answered(&trace);
    Ok(trace.reply)
}

/// Answers a question. "Not found here" is an answer too, with `found` false.
#[utoipa::path(post, path = "/api/query", request_body = Query, responses((status = OK, body = Reply)))]
pub(super) async fn query(
    service: Shared,
    Extension(access): Extension<Access>,
    Body(query): Body<Query>,
) -> Answer<Reply> {
    let silence: Events = Arc::new(|_| {});
    Ok(Json(answer(&service, access, &query, &silence).await?))
}

enum Message {
    Progress(sse::Event),
    End(Result<Box<Reply>, Refusal>),
}

/// Answers a question as server-sent events.
///
/// They are `indexing`, `stage_started`, `evidence` and `stage_finished`, and at the end `answer` or `error`.
#[utoipa::path(
    post, path = "/api/query/stream", request_body = Query,
    responses((status = OK, body = String, content_type = "text/event-stream"))
)]
pub(super) async fn stream(
    service: Shared,
    Extension(access): Extension<Access>,
    Body(query): Body<Query>,
) -> Result<Response, Refusal> {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let progress = sender.clone();
    let events: Events = Arc::new(move |event| {
        // Sending fails only when the client has gone, which ends the work as well.
        told(event).map(|event| progress.send(Message::Progress(event)));
    });
    let work = AbortOnDropHandle::new(tokio::spawn(async move {
        sender.send(Message::End(answer(&service, access, &query, &events).await.map(Box::new))).ok();
    }));
    let first = receiver.recv().await;
    if let Some(Message::End(Err(refusal))) = first {
        return Err(refusal);
    }
    let rest = stream::poll_fn(move |context| {
        let _alive = &work;
        receiver.poll_recv(context)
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
fn told(event: Event<'_>) -> Option<sse::Event> {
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
        Event::StageFinished { stage, latency_ms, error } => {
            named("stage_finished", json!({ "stage": stage, "latency_ms": latency_ms, "error": error }))
        }
        _ => return None,
    })
}
