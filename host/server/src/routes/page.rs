//! Serves the web page's files, which hold nothing that needs a token.

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use crate::error::Refusal;
use crate::extract::Segment;

pub(super) async fn index() -> Result<impl IntoResponse, Refusal> {
    asset(Segment("index.html".to_owned())).await
}

pub(super) async fn asset(Segment(name): Segment) -> Result<impl IntoResponse, Refusal> {
    let missing = || Refusal::new(StatusCode::NOT_FOUND, "the page has no such file; reload it");
    let asset = inquest_web::asset(&name).ok_or_else(missing)?;
    Ok(([(header::CONTENT_TYPE, asset.media_type)], asset.bytes))
}
