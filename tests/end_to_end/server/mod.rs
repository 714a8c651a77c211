//! `inquest serve`, over HTTP.

mod guards;
pub mod host;
mod lifetime;
mod mcp;
mod page;
mod routes;
mod shapes;
