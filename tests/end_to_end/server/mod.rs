//! `inquest serve`, over HTTP.

pub mod client;
mod guards;
pub mod host;
mod isolation;
mod lifetime;
mod mcp;
mod page;
mod routes;
mod shapes;
