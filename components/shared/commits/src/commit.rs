//! A commit, as a caller is given it.

use crate::message::Announcement;
use crate::tickets::Ticket;

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub hash: String,
    /// The subject, then a blank line and the body if there is one. Trailers are left out.
    pub message: String,
    pub author: String,
    /// RFC 3339.
    pub timestamp: String,
    /// Relative to the history's root; those of the evidence first, and at most 20.
    pub files_changed: Vec<String>,
    /// Indexes of the spans whose lines it changed. Empty if only its message matched.
    pub spans: Vec<usize>,
    /// The estimated chance that this is the commit that was asked for.
    pub score: f64,
}

/// A commit with what the rest of the repository says of it.
#[derive(Clone, Debug)]
pub struct Described {
    pub commit: Commit,
    /// Its author, as `.mailmap` has the name.
    pub person: String,
    /// The first that had it.
    pub release: Option<String>,
    pub announcement: Announcement,
    pub tickets: Vec<Ticket>,
}
