//! Refuses a caller with no token, and notes what the others may do.

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;

use crate::error::Refusal;
use crate::service::Shared;

pub(crate) async fn guard(service: Shared, mut request: Request, next: Next) -> Result<Response, Refusal> {
    let access = service.config.tokens.access(request.headers())?;
    request.extensions_mut().insert(access);
    Ok(next.run(request).await)
}
