//! Search, history and the graph, for a Spin edge that runs the stages itself.

use axum::{Extension, Json};
use inquest_pipeline::edge::{Inquiry, LookedUp, Lookup, Opened, Opening};

use super::ask::check_text;
use crate::Shared;
use crate::error::{Answer, Refusal};
use crate::extract::{Body, check_name};
use crate::guard::Access;

/// For the Spin edge: surveys a question and pins its snapshots.
#[utoipa::path(post, path = "/api/evidence/open", request_body = Object, responses((status = OK, body = Object)))]
pub(super) async fn open(service: Shared, Body(opening): Body<Opening>) -> Answer<Opened> {
    check_text(&opening.question)?;
    opening.repo_names.iter().try_for_each(|name| check_name("a repository's name", name))?;
    let _place = service.lookups.enter().await?;
    Ok(Json(service.engine.open_for_edge(opening).await?))
}

/// For the Spin edge: answers one capability call from pinned snapshots.
#[utoipa::path(post, path = "/api/evidence/look-up", request_body = Object, responses((status = OK, body = Object)))]
pub(super) async fn look_up(
    service: Shared,
    Extension(access): Extension<Access>,
    Body(inquiry): Body<Inquiry>,
) -> Answer<LookedUp> {
    inquiry.pin.snapshots.iter().try_for_each(|(name, _)| check_name("a repository's name", name))?;
    if access == Access::Ask && matches!(inquiry.lookup, Lookup::GraphCall { may_change: true, .. }) {
        return Err(Refusal::forbidden(
            "this token can only ask, and a stage with `graph_write` needs INQUEST_TOKEN",
        ));
    }
    // These wait on another program, and must not hold up searches.
    let is_slow =
        matches!(inquiry.lookup, Lookup::Explain { .. } | Lookup::Walk(_) | Lookup::GraphCall { .. });
    let _place = if is_slow { &service.questions } else { &service.lookups }.enter().await?;
    Ok(Json(service.engine.look_up_for_edge(inquiry).await?))
}
