//! Reads the pull requests and issues that commits name, from GitHub and GitLab.
//!
//! Nothing is sent without an [`Account`], and its token goes only to that account's own server.

mod account;
mod cache;
mod client;
mod error;
mod project;

pub use account::{Account, Forge};
pub use error::Error;
pub use project::{Discussion, Project};
