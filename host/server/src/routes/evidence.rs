//! Search, history and the graph, for a Spin edge that runs the stages itself.

use axum::Json;
use inquest_operations::evidence::PoseWhy;
use inquest_operations::why::WhyQuestion;
use inquest_pipeline::edge::{LookedUp, LookupRequest, OpenQuestion, OpenedQuestion};

use crate::error::JsonReply;
use crate::extract::{Body, Permitted};

/// For the Spin edge: surveys a question and pins its snapshots.
#[utoipa::path(post, path = "/api/evidence/open", request_body = Object, responses((status = OK, body = Object)))]
pub(super) async fn open(
    caller: Permitted<OpenQuestion>,
    Body(opening): Body<OpenQuestion>,
) -> JsonReply<OpenedQuestion> {
    Ok(Json(caller.call(opening).await?))
}

/// For the Spin edge: answers one capability call from pinned snapshots.
#[utoipa::path(post, path = "/api/evidence/look-up", request_body = Object, responses((status = OK, body = Object)))]
pub(super) async fn look_up(
    caller: Permitted<LookupRequest>,
    Body(inquiry): Body<LookupRequest>,
) -> JsonReply<LookedUp> {
    Ok(Json(caller.call(inquiry).await?))
}

/// For the Spin edge: words the question of why some lines are as they are.
#[utoipa::path(post, path = "/api/evidence/why", request_body = Object, responses((status = OK, body = Object)))]
pub(super) async fn pose_why(
    caller: Permitted<PoseWhy>,
    Body(lines): Body<PoseWhy>,
) -> JsonReply<WhyQuestion> {
    Ok(Json(caller.call(lines).await?))
}
