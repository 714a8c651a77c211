//! Past questions: their traces, and the conversations that they make up.

use axum::Json;
use axum::http::StatusCode;
use inquest_engine::storage;
use inquest_pipeline::request::given;
use inquest_pipeline::trace::{Trace, TraceSummary};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::Shared;
use crate::error::{Answer, Refusal};
use crate::extract::{Parameters, Segment, check_name};

const CONVERSATIONS: u32 = 50;
const MOST_CONVERSATIONS: u32 = 500;

/// How a question was answered. Its `reply` is the answer.
#[utoipa::path(get, path = "/api/trace/{id}", params(("id" = String, Path)), responses((status = OK, body = Trace)))]
pub(super) async fn trace(service: Shared, Segment(id): Segment) -> Answer<Trace> {
    let id = Uuid::parse_str(&id)
        .map_err(|_| Refusal::invalid("that is no UUID; give the trace_id of a reply"))?;
    Ok(Json(service.engine.trace_by_id(&id.to_string()).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Filter {
    repo_name: Option<String>,
    /// 50 if left out, and at most 500.
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Conversations {
    conversations: Vec<Conversation>,
}

#[derive(Serialize, ToSchema)]
struct Conversation {
    session_id: String,
    repo_name: String,
    /// The first one.
    question: String,
    turns: u32,
    /// Of the last question.
    timestamp: String,
}

/// Conversations, the latest first.
#[utoipa::path(get, path = "/api/conversations", params(Filter), responses((status = OK, body = Conversations)))]
pub(super) async fn conversations(
    service: Shared,
    Parameters(filter): Parameters<Filter>,
) -> Answer<Conversations> {
    let (name, limit) =
        (given(&filter.repo_name), filter.limit.unwrap_or(CONVERSATIONS).min(MOST_CONVERSATIONS));
    check_name("repo_name", name.unwrap_or_default())?;
    let shown = |storage::Conversation { session_id, repo_name, question, turns, timestamp }| Conversation {
        session_id,
        repo_name,
        question,
        turns,
        timestamp,
    };
    let found = service.engine.conversations(name, limit).await?;
    Ok(Json(Conversations { conversations: found.into_iter().map(shown).collect() }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Turns {
    turns: Vec<TraceSummary>,
}

/// The questions of one conversation, the oldest first.
#[utoipa::path(
    get, path = "/api/conversations/{session_id}", params(("session_id" = String, Path)),
    responses((status = OK, body = Turns))
)]
pub(super) async fn conversation(service: Shared, Segment(session_id): Segment) -> Answer<Turns> {
    let turns = service.engine.turns(&session_id).await?;
    if turns.is_empty() {
        return Err(Refusal::new(
            StatusCode::NOT_FOUND,
            "there is no such conversation; /api/conversations lists them",
        ));
    }
    Ok(Json(Turns { turns }))
}
