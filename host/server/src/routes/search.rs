//! Looks things up in a repository, with no model.

use axum::Json;
use inquest_operations::Scope;
use inquest_operations::grep::{Grep, GrepResults};
use inquest_operations::history::{Commits, History};
use inquest_operations::map::{AskMap, MapReply};
use inquest_operations::read::{Lines, Read};
use inquest_operations::search::{Search, SearchResults};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::error::JsonReply;
use crate::extract::{Body, Parameters, Permitted, Segment};

/// Searches, with no model.
#[utoipa::path(post, path = "/api/search", request_body = Search, responses((status = OK, body = SearchResults)))]
pub(super) async fn search(
    caller: Permitted<Search>,
    Body(request): Body<Search>,
) -> JsonReply<SearchResults> {
    Ok(Json(caller.call(request).await?))
}

/// The lines that match a regular expression.
#[utoipa::path(post, path = "/api/grep", request_body = Grep, responses((status = OK, body = GrepResults)))]
pub(super) async fn grep(caller: Permitted<Grep>, Body(request): Body<Grep>) -> JsonReply<GrepResults> {
    Ok(Json(caller.call(request).await?))
}

/// The callers, callees, uses, implementers or tests of a name.
#[utoipa::path(post, path = "/api/map", request_body = AskMap, responses((status = OK, body = MapReply)))]
pub(super) async fn map(caller: Permitted<AskMap>, Body(request): Body<AskMap>) -> JsonReply<MapReply> {
    Ok(Json(caller.call(request).await?))
}

/// The commits that explain some lines, or a topic.
#[utoipa::path(post, path = "/api/history", request_body = History, responses((status = OK, body = Commits)))]
pub(super) async fn history(caller: Permitted<History>, Body(request): Body<History>) -> JsonReply<Commits> {
    Ok(Json(caller.call(request).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Span {
    path: String,
    /// The first line, counted from 1.
    start: Option<u32>,
    end: Option<u32>,
}

/// A file's lines, as the index has them.
#[utoipa::path(
    get, path = "/api/repositories/{name}/file", params(("name" = String, Path), Span),
    responses((status = OK, body = Lines))
)]
pub(super) async fn file(
    caller: Permitted<Read>,
    Segment(name): Segment,
    Parameters(Span { path, start, end }): Parameters<Span>,
) -> JsonReply<Lines> {
    Ok(Json(caller.call(Read { scope: Scope::of([name]), path, start_line: start, end_line: end }).await?))
}
