//! A scripted HTTP server on loopback, which stands in for a provider in tests.

mod message;
mod server;

pub use message::{Received, Reply};
pub use server::Server;
