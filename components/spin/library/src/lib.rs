//! Answers an edge's look-ups from the bundle that it carries, with the code that a host would run.
//!
//! Spin starts a new instance for each request, so it opens only what a request names, and reads that by pages.
#![allow(unsafe_code, reason = "generated bindings")]

mod clock;
mod file;
mod repository;
mod routes;
mod shelf;
mod tools;

use inquest_corpus::Fault;

wit_bindgen::generate!({ path: ["../../../wit", "../edge/wit"], world: "inquest:edge/repositories" });

struct Library;

export!(Library);

impl exports::inquest::edge::source::Guest for Library {
    fn call(route: String, body: Option<String>, deadline: u64) -> Result<String, (u16, String)> {
        if let Some(reason) = routes::why_lacking(&route) {
            return Err((404, format!("{reason}; `inquest serve` can")));
        }
        match routes::serve(&route, body.as_deref(), &clock::until(deadline)).map_err(Fault::from) {
            Ok(reply) => Ok(reply.to_string()),
            Err(Fault { kind, message }) => Err((kind.http_status(), message)),
        }
    }
}
