//! Lists what changed: in a commit, a pull request, a release, a range or a period.

mod extent;
mod list;
mod relevance;

pub use list::{Changes, Topic};
