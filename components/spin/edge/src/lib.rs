//! The Spin application. It serves the page, and drives each question through its preset's agents, which
//! `inquest edge build` composes it with.
#![allow(unsafe_code, reason = "generated bindings")]

mod ask;
mod expiry;
mod guard;
mod mcp;
mod presets;
mod request;
mod response;
mod routes;
mod stage;
mod store;
mod traces;
mod wiring;

use spin_sdk::http::{IncomingRequest, Response};
use spin_sdk::http_component;

use request::Request;
use response::refused;

#[http_component]
async fn handle(incoming: IncomingRequest) -> Response {
    let request = Request::new(incoming);
    if stage::is_served_here() {
        return stage::serve(request).await.unwrap_or_else(|refusal| refused(&refusal));
    }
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
