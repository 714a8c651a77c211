//! Makes new plugin projects, and tries a built plugin on a sample case.

mod check;
mod placeholder;
mod project;
pub mod sample;
mod sources;

pub use check::{Report, Trial, check};
pub use project::{EXAMPLES, Language, Project};
