//! MCP over HTTP. It keeps no session, so that any host of a service can take any call.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use axum::routing::{MethodRouter, post};
use futures_util::StreamExt;
use inquest_mcp::{Audience, Server};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use crate::error::Refusal;
use crate::guard::Access;
use crate::{Service, Shared, extract};

type Transport = StreamableHttpService<Server, NeverSessionManager>;

pub(super) fn route(service: &Service) -> MethodRouter<Arc<Service>> {
    let transport = |may_change| {
        let server = Server::new(service.engine.clone(), Audience::Remote { may_change });
        // The server's own guard has checked Host and Origin.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .disable_allowed_hosts()
            .disable_allowed_origins();
        Transport::new(move || Ok(server.clone()), Arc::default(), config)
    };
    let (full, ask) = (transport(true), transport(false));
    post(move |service: Shared, Extension(access): Extension<Access>, request: Request| {
        call(service, if access == Access::Full { full } else { ask }, request)
    })
}

async fn call(service: Shared, transport: Transport, request: Request) -> Result<Response, Refusal> {
    let (parts, body) = request.into_parts();
    let body = extract::bytes(Request::from_parts(parts.clone(), body)).await?;
    let place = service.questions.enter().await?;
    let response = transport.handle(Request::from_parts(parts, Body::from(body))).await;
    // The work goes on for as long as its reply streams.
    Ok(response.map(|body| {
        Body::from_stream(Body::new(body).into_data_stream().inspect(move |_| {
            let _held = &place;
        }))
    }))
}
