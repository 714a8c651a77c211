//! Reads the files of a commit, of git's index and of the work tree, and says how they differ.
//!
//! The work tree's files are compared in this process, since git would run a repository's filters on them.

mod applied;
mod difference;
mod listing;

pub use difference::Reviewed;
pub use listing::Tree;
