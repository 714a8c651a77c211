//! Keeps other web sites out, and tells browsers what a reply may do.

use std::net::IpAddr;

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use inquest_pipeline::request::is_same_origin;

use crate::config::Config;
use crate::error::Refusal;
use crate::service::Shared;

pub(crate) async fn guard(service: Shared, request: Request, next: Next) -> Response {
    let mut response = match check(&service.config, request.headers()) {
        Err(refusal) => refusal.into_response(),
        Ok(None) => next.run(request).await,
        Ok(Some(origin)) => {
            let is_preflight = request.method() == Method::OPTIONS;
            let mut response =
                if is_preflight { preflight(request.headers()) } else { next.run(request).await };
            response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            response
        }
    };
    let always = |(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value));
    response.headers_mut().extend(inquest_web::HEADERS.map(always));
    response
}

/// Gives the request's origin if it is another site's, and allowed.
fn check(config: &Config, headers: &HeaderMap) -> Result<Option<HeaderValue>, Refusal> {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let host = host
        .ok_or_else(|| Refusal::new(StatusCode::BAD_REQUEST, "send a Host header that names this server"))?;
    if !answers_to(config, &host) {
        let name = host.host();
        return Err(Refusal::forbidden(format!(
            "this server does not answer to the name {name}; use localhost, or start it with --allow-host {name}"
        )));
    }
    let Some(origin) = headers.get(header::ORIGIN) else { return Ok(None) };
    let text = String::from_utf8_lossy(origin.as_bytes());
    if config.origins.iter().any(|allowed| *allowed == text) {
        return Ok(Some(origin.clone()));
    }
    if is_same_origin(&text, host.as_str()) {
        return Ok(None);
    }
    Err(Refusal::forbidden(format!(
        "pages at {text} may not call this server; start it with --allow-origin {text}"
    )))
}

/// A site can point its own name at this machine, and so pass for the same origin. That gains it
/// nothing where a token is needed, so names are then checked only if some are listed.
fn answers_to(config: &Config, host: &Authority) -> bool {
    let name = host.host().trim_matches(['[', ']']).to_ascii_lowercase();
    name == "localhost"
        || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || config.tokens.are_needed())
        || config.hosts.iter().any(|allowed| *allowed == name || allowed.eq_ignore_ascii_case(host.as_str()))
        || (config.hosts.is_empty() && config.tokens.are_needed())
}

fn preflight(asked: &HeaderMap) -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    let mut response = (StatusCode::NO_CONTENT, allowed).into_response();
    if let Some(headers) = asked.get(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_HEADERS, headers.clone());
    }
    response
}
