//! Says why lines are as they are, and reviews a change.

use axum::Json;
use inquest_operations::review::{Review, ReviewChange};
use inquest_operations::why::Why;
use inquest_pipeline::reply::Answer;

use crate::error::JsonReply;
use crate::extract::{Body, Permitted};

/// Says why some lines are as they are.
#[utoipa::path(post, path = "/api/why", request_body = Why, responses((status = OK, body = Answer)))]
pub(super) async fn why(caller: Permitted<Why>, Body(request): Body<Why>) -> JsonReply<Answer> {
    Ok(Json(caller.call(request).await?.answer))
}

/// Reviews a change.
#[utoipa::path(post, path = "/api/review", request_body = ReviewChange, responses((status = OK, body = Review)))]
pub(super) async fn review(
    caller: Permitted<ReviewChange>,
    Body(request): Body<ReviewChange>,
) -> JsonReply<Review> {
    Ok(Json(caller.call(request).await?.0))
}
