//! Reads a repository's history from git, for `inquest_commits` to answer questions about.
//!
//! Git is asked only for commits, patches and file contents, so that no setting of a repository has a say in an
//! answer. A [`History`] stays open, and gives each request a [`Reader`].

mod cache;
mod clock;
mod details;
mod export;
mod history;
mod index;
mod objects;
mod parallel;
mod permalinks;
mod reader;
mod source;
mod versions;
mod work_tree;

pub use clock::clock;
pub use export::{Export, Masking};
pub use history::History;
pub use inquest_commits::{
    ChangedFile, Code, Commit, Companion, Described, Difference, Error, Explained, MOST_SPANS, Removal, Span,
    Ticket, Topic, Undone, as_gap, is_within,
};
pub use permalinks::Permalinks;
pub use reader::Reader;
pub use versions::{Reviewed, Tree};
