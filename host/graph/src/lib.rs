//! The `codebase-memory-mcp` command line, behind fourteen curated tools.
//!
//! A [`Call`] is checked before anything is spawned. [`Graph::call`] then points it at a project that
//! its [`Scope`] allows, runs one process for it, and guards the replies that mislead.

mod call;
mod cli;
mod defaults;
mod envelope;
mod error;
mod freshness;
mod graph;
mod guards;
mod json;
mod process;
mod scope;
mod tools;
mod trace;
mod truncate;
mod trust;

pub use call::Call;
pub use cli::{PROGRAM, Settings};
pub use error::{Candidate, Error};
pub use graph::{Graph, Health, read_reply};
pub use inquest_signature as signature;
pub use json::Object;
pub use process::Children;
pub use scope::{Root, Scope};
pub use tools::{Effect, TOOLS, Tool};
pub use trace::{Definition, Direction, Node, Reached, dotted, module_of};
pub use truncate::truncate;

/// Tells a model how to use the tools.
pub const PROMPT_CARD: &str = include_str!("card.txt");
