//! Shows a repository with no question.

use axum::Json;
use inquest_operations::explore::{
    Activity, Diff, Folder, FrontPage, ListFiles, ShowActivity, ShowDiff, ShowFrontPage,
};

use crate::error::JsonReply;
use crate::extract::{Body, Permitted};

/// A repository's overview, its parts and what they use, and questions to start from.
#[utoipa::path(post, path = "/api/front-page", request_body = ShowFrontPage, responses((status = OK, body = FrontPage)))]
pub(super) async fn front_page(
    caller: Permitted<ShowFrontPage>,
    Body(request): Body<ShowFrontPage>,
) -> JsonReply<FrontPage> {
    Ok(Json(caller.call(request).await?))
}

/// What a folder holds, or the files whose paths match.
#[utoipa::path(post, path = "/api/tree", request_body = ListFiles, responses((status = OK, body = Folder)))]
pub(super) async fn tree(caller: Permitted<ListFiles>, Body(request): Body<ListFiles>) -> JsonReply<Folder> {
    Ok(Json(caller.call(request).await?))
}

/// What changed lately, and who knows each part.
#[utoipa::path(post, path = "/api/activity", request_body = ShowActivity, responses((status = OK, body = Activity)))]
pub(super) async fn activity(
    caller: Permitted<ShowActivity>,
    Body(request): Body<ShowActivity>,
) -> JsonReply<Activity> {
    Ok(Json(caller.call(request).await?))
}

/// The lines of a commit, a range or another change.
#[utoipa::path(post, path = "/api/diff", request_body = ShowDiff, responses((status = OK, body = Diff)))]
pub(super) async fn diff(caller: Permitted<ShowDiff>, Body(request): Body<ShowDiff>) -> JsonReply<Diff> {
    Ok(Json(caller.call(request).await?))
}
