//! Keeps out callers with no token, and pages of other sites.

use inquest_pipeline::request::{bearer, is_same_origin};
use inquest_spin::{Refusal, variable};
use spin_sdk::http::Response;
use subtle::ConstantTimeEq;

use crate::request::Request;

pub fn check_token(request: &Request) -> Result<(), Refusal> {
    if variable("public")? == Some(true) {
        return Ok(());
    }
    let token: String = variable("token")?.ok_or_else(|| {
        Refusal::set_up(
            "this edge lets nobody in; set the Spin variable `token`, or `public` to true to let everybody in",
        )
    })?;
    let header = request.header("authorization");
    let offered = bearer(header.as_deref()).map_err(|message| Refusal::new(401, message))?;
    if token.as_bytes().ct_eq(offered.as_bytes()).into() {
        return Ok(());
    }
    Err(Refusal::new(401, "that token is wrong; ask whoever runs this edge for one"))
}

/// Gives the request's origin if it is another site's, and allowed.
pub fn foreign_origin(request: &Request) -> Result<Option<String>, Refusal> {
    let Some(origin) = request.header("origin") else { return Ok(None) };
    if is_same_origin(&origin, &request.authority()) {
        return Ok(None);
    }
    let allowed: String = variable("allow_origins")?.unwrap_or_default();
    if allowed.split(',').any(|one| !one.trim().is_empty() && one.trim().trim_end_matches('/') == origin) {
        return Ok(Some(origin));
    }
    let message =
        format!("pages at {origin} may not call this edge; add it to the Spin variable `allow_origins`");
    Err(Refusal::new(403, message))
}

pub fn preflight(request: &Request) -> Response {
    let mut response = Response::new(204, ());
    response.set_header("access-control-allow-methods", "GET, POST");
    response.set_header("access-control-max-age", "600");
    if let Some(headers) = request.header("access-control-request-headers") {
        response.set_header("access-control-allow-headers", headers);
    }
    response
}
