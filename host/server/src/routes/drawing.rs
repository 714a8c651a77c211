//! Parses, colours and lays out what the page draws.

use axum::Json;
use inquest_operations::drawing::{
    Diagram, Documents, Highlight, Highlighted, Layout, Texts, grammar_licences,
};

use crate::error::JsonReply;
use crate::extract::{Body, Permitted};

/// Markdown as a tree, with its markers.
#[utoipa::path(post, path = "/api/markdown", request_body = Texts, responses((status = OK, body = Documents)))]
pub(super) async fn markdown(caller: Permitted<Texts>, Body(request): Body<Texts>) -> JsonReply<Documents> {
    Ok(Json(caller.call(request).await?))
}

/// The colours of source text.
#[utoipa::path(post, path = "/api/highlight", request_body = Highlight, responses((status = OK, body = Highlighted)))]
pub(super) async fn highlight(
    caller: Permitted<Highlight>,
    Body(request): Body<Highlight>,
) -> JsonReply<Highlighted> {
    Ok(Json(caller.call(request).await?))
}

/// Where the boxes and arrows of a diagram go.
#[utoipa::path(post, path = "/api/layout", request_body = Diagram, responses((status = OK, body = Layout)))]
pub(super) async fn layout(caller: Permitted<Diagram>, Body(request): Body<Diagram>) -> JsonReply<Layout> {
    Ok(Json(caller.call(request).await?))
}

pub(super) async fn licences() -> &'static str {
    static TEXT: std::sync::LazyLock<String> = std::sync::LazyLock::new(grammar_licences);
    &TEXT
}
