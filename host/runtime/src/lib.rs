//! Runs components under wasmtime, within their grants and limits.

mod agent;
mod bindings;
mod cache;
mod chunker;
mod embedded;
mod error;
mod limits;
mod plugin;
mod printed;
mod runtime;
mod state;
mod version;

pub use agent::Agent;
pub use chunker::Chunker;
pub use embedded::{Embedded, Guests, Pack};
pub use error::Error;
pub use plugin::{Interfaces, PluginFile};
pub use runtime::Runtime;
