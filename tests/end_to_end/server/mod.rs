//! `inquest serve`, over HTTP.

pub mod client;
mod exploring;
mod guards;
pub mod host;
mod isolation;
mod lifetime;
pub mod mcp;
pub mod page;
mod routes;
mod shapes;
