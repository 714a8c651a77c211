//! MCP over HTTP. It keeps no session, so that any host of a service can take any call.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use inquest_mcp::Server;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use crate::error::Refusal;
use crate::extract::{self, CallerContext};
use crate::service::Shared;

pub(super) async fn call(
    service: Shared,
    CallerContext(context): CallerContext,
    request: Request,
) -> Result<Response, Refusal> {
    let (parts, body) = request.into_parts();
    let body = extract::bytes(Request::from_parts(parts.clone(), body)).await?;
    // Once the transport has begun its reply, a refusal can only be a tool's error, and not a 429.
    service.limits.questions.ensure_room()?;
    // The server's own guard has checked Host and Origin.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .disable_allowed_hosts()
        .disable_allowed_origins();
    let server = move || Ok(Server::new(context.clone()));
    let transport = StreamableHttpService::new(server, Arc::<NeverSessionManager>::default(), config);
    Ok(transport.handle(Request::from_parts(parts, Body::from(body))).await.map(Body::new))
}
