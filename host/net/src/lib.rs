//! The native host's outbound HTTP.

mod client;
mod transport;

pub use client::client_builder;
pub use transport::Http;
