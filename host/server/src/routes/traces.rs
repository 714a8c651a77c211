//! Past questions: their traces, and the conversations that they make up.

use axum::Json;
use inquest_operations::traces::{self, ListConversations, ShowConversation, ShowTrace};
use inquest_pipeline::trace::{Trace, TraceSummary};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::JsonReply;
use crate::extract::{Parameters, Permitted, Segment};

/// How a question was answered. Its `reply` is the answer.
#[utoipa::path(get, path = "/api/trace/{id}", params(("id" = String, Path)), responses((status = OK, body = Trace)))]
pub(super) async fn trace(caller: Permitted<ShowTrace>, Segment(id): Segment) -> JsonReply<Trace> {
    Ok(Json(caller.call(ShowTrace { id }).await?))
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

impl From<traces::Conversation> for Conversation {
    fn from(conversation: traces::Conversation) -> Self {
        let traces::Conversation { session_id, repo_name, question, turns, timestamp } = conversation;
        Self { session_id, repo_name, question, turns, timestamp }
    }
}

/// Conversations, the latest first.
#[utoipa::path(
    get, path = "/api/conversations", params(ListConversations), responses((status = OK, body = Conversations))
)]
pub(super) async fn conversations(
    caller: Permitted<ListConversations>,
    Parameters(request): Parameters<ListConversations>,
) -> JsonReply<Conversations> {
    let conversations = caller.call(request).await?.into_iter().map(Conversation::from).collect();
    Ok(Json(Conversations { conversations }))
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
pub(super) async fn conversation(
    caller: Permitted<ShowConversation>,
    Segment(session_id): Segment,
) -> JsonReply<Turns> {
    Ok(Json(Turns { turns: caller.call(ShowConversation { session_id }).await? }))
}
