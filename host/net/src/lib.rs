//! The native host's outbound HTTP.

mod cause;
mod client;
mod transport;

pub use cause::why_it_failed;
pub use client::client_builder;
pub use transport::Http;
