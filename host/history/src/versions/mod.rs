//! Reads the files of a commit, of git's index and of the work tree, and says how they differ.
//!
//! The work tree's files are compared in this process, since git would run a repository's filters on them.

mod applied;
mod changed_file;
mod difference;
mod hunks;
mod listing;

pub use changed_file::ChangedFile;
pub use difference::{Difference, Reviewed};
pub use hunks::{Hunk, hunks};
pub use listing::Tree;
