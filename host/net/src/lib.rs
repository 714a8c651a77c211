//! The native host's outbound HTTP.

mod client;

pub use client::client_builder;
