//! The native host's outbound HTTP.

mod cause;
mod client;
mod loopback;
mod transport;

pub use cause::why_it_failed;
pub use client::client_builder;
pub use loopback::is_loopback;
pub use transport::Http;
