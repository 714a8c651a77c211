//! The HTTP API, MCP over HTTP and the web page. A route parses a request, calls an operation and renders its reply.

mod config;
mod error;
mod extract;
mod guard;
mod metrics;
mod request_log;
mod routes;
mod server;
mod service;

pub use config::{Config, Flags};
pub use server::Server;
