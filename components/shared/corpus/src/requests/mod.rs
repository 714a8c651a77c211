//! What a user can ask of some repositories with no agent: each request, its limits and its reply.

pub mod explore;
pub mod grep;
pub mod history;
pub mod map;
pub mod read;
mod request;
mod scope;
pub mod search;
pub mod why;

pub use request::Request;
pub use scope::{Scope, check_count};
