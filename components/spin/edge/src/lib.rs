//! The Spin application. It serves the page, and drives each question through its preset's agents, which
//! `inquest edge build` composes it with.
#![allow(unsafe_code, reason = "generated bindings")]

mod ask;
mod guard;
mod presets;
mod request;
mod routes;
mod traces;

use inquest_spin::Refusal;
use serde::Serialize;
use serde_json::json;
use spin_sdk::http::{IncomingRequest, Response};
use spin_sdk::http_component;

use request::Request;

mod wiring {
    wit_bindgen::generate!({
        path: ["../../../wit", "wit"],
        world: "inquest:edge/edge",
        with: { "inquest:plugin/types@1.0.0": inquest_pipeline::types },
    });
}

#[http_component]
async fn handle(incoming: IncomingRequest) -> Response {
    let request = Request::new(incoming);
    let mut response = match guard::foreign_origin(&request) {
        Err(refusal) => refused(&refusal),
        Ok(origin) => {
            let mut response = match &origin {
                Some(_) if request.is_preflight() => guard::preflight(&request),
                _ => routes::serve(request).await.unwrap_or_else(|refusal| refused(&refusal)),
            };
            origin.into_iter().for_each(|origin| response.set_header("access-control-allow-origin", origin));
            response
        }
    };
    inquest_web::HEADERS.into_iter().for_each(|(name, value)| response.set_header(name, value));
    response
}

fn json(status: u16, body: &impl Serialize) -> Response {
    let body = json!(body).to_string();
    Response::builder().status(status).header("content-type", "application/json").body(body).build()
}

/// In the shape of the native server's errors.
fn refused(refusal: &Refusal) -> Response {
    let mut response = json(refusal.status, &json!({ "detail": { "error": refusal.message } }));
    match refusal.status {
        401 => response.set_header("www-authenticate", "Bearer"),
        429 => response.set_header("retry-after", "1"),
        _ => {}
    }
    response
}
