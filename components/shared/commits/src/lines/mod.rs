//! Follows lines back through the versions of their files.
//!
//! The source is asked only for file contents, so no setting of a repository has a say in the result.

mod align;
mod effect;
mod follow;
mod lineage;
mod versions;

pub use follow::{MOST_SPANS, Shortfall, follow};
