//! Writes JSON responses and errors.

use inquest_spin::Refusal;
use serde::Serialize;
use serde_json::json;
use spin_sdk::http::Response;

pub fn json(status: u16, body: &impl Serialize) -> Response {
    let body = json!(body).to_string();
    Response::builder().status(status).header("content-type", "application/json").body(body).build()
}

/// In the shape of the native server's errors.
pub fn refused(refusal: &Refusal) -> Response {
    let mut response = json(refusal.status, &json!({ "detail": { "error": refusal.message } }));
    match refusal.status {
        401 => response.set_header("www-authenticate", "Bearer"),
        429 => response.set_header("retry-after", refusal.retry_after.to_string()),
        _ => {}
    }
    response
}
