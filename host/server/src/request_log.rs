//! Logs and counts each request. The log has the route's pattern and never its path, query or body, which may
//! hold a question or a name.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use crate::error::Refusal;
use crate::service::Shared;

/// What nginx logs for a client that left before its reply.
const CLIENT_LEFT: u16 = 499;

/// The line is written when this is dropped. A streamed answer holds it until its work ends, since the trace's
/// id is not known before that.
pub(crate) struct RequestLog {
    method: Method,
    route: String,
    started: Instant,
    status: OnceLock<StatusCode>,
    /// Only of a failure that is the server's own.
    error: OnceLock<String>,
    pub trace_id: OnceLock<String>,
}

impl Drop for RequestLog {
    fn drop(&mut self) {
        let method = self.method.as_str();
        let route = self.route.as_str();
        let status = self.status.get().map_or(CLIENT_LEFT, StatusCode::as_u16);
        let ms = u64::try_from(self.started.elapsed().as_millis()).unwrap_or(u64::MAX);
        match self.error.get() {
            Some(error) => tracing::warn!(method, route, status, ms, error, "request"),
            None => tracing::info!(method, route, status, ms, trace_id = self.trace_id.get(), "request"),
        }
    }
}

pub(crate) async fn observe(service: Shared, mut request: Request, next: Next) -> Response {
    let log = Arc::new(RequestLog {
        method: request.method().clone(),
        route: request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned(),
        started: Instant::now(),
        status: OnceLock::new(),
        error: OnceLock::new(),
        trace_id: OnceLock::new(),
    });
    request.extensions_mut().insert(log.clone());
    let response = next.run(request).await;
    log.status.get_or_init(|| response.status());
    if let Some(refusal) =
        response.extensions().get::<Refusal>().filter(|refusal| refusal.status.is_server_error())
    {
        log.error.get_or_init(|| refusal.message.clone());
    }
    service.metrics.count_request(&log.route, response.status(), log.started.elapsed());
    response
}
