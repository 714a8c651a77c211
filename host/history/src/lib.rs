//! Finds the commits that explain a repository's code.
//!
//! Git is asked only for commits and file contents. Lines are followed back in this process, so
//! that no setting of a repository has a say in it.

mod align;
mod blobs;
mod cache;
mod crossing;
mod evidence;
mod focus;
mod history;
mod lineage;
mod log;
mod message;
mod parallel;
mod permalinks;
mod rank;
mod span;
mod terms;
mod text;
mod versions;
mod work_tree;

pub use history::{Commit, Explained, History};
pub use inquest_git::Error;
pub use permalinks::Permalinks;
pub use span::Span;
