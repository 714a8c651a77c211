//! What can go wrong when git is run. No message holds credentials.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("git is not installed, or not on the PATH. Install it and try again.")]
    GitMissing,
    #[error("this is not a git URL: {0}. Write it like https://host/owner/name or git@host:owner/name.")]
    BadUrl(&'static str),
    #[error(
        "could not fetch {location}: {reason}. Check the URL, and that `git clone` can read it without \
         asking for a password."
    )]
    Unreachable { location: String, reason: String },
    #[error("{location} has no branch or tag `{reference}`. Check the part of the URL after /tree/.")]
    NoSuchReference { location: String, reference: String },
    #[error("{0} has no commits on its default branch. Push some, or name a branch with /tree/BRANCH.")]
    EmptyRemote(String),
    #[error("{location} no longer has the commit {commit}. Refresh the repository.")]
    NoSuchCommit { location: String, commit: String },
    #[error("{0} redirects to another address, which is not followed here. Give that address instead.")]
    Redirected(String),
    #[error(
        "{location} takes more than {megabytes} MB. Raise INQUEST_CLONE_MEGABYTES, or clone it yourself and \
         index the folder."
    )]
    TooLarge { location: String, megabytes: u64 },
    #[error("{location} was not fetched in {seconds} seconds. Try again, or raise INQUEST_CLONE_SECONDS.")]
    TooSlow { location: String, seconds: u64 },
    #[error("git was stopped before it had finished. Try again.")]
    Cancelled,
    #[error("{} holds files that Inquest did not clone. Move them away and try again.", .0.display())]
    NotOurClone(PathBuf),
    #[error("git failed in {}: {reason}", folder.display())]
    Git { folder: PathBuf, reason: String },
    #[error("git took too long. Try again; what was read so far is kept.")]
    OutOfTime,
    #[error("could not start a thread: {0}. Raise the limit on processes or on memory.")]
    Threads(io::Error),
    #[error("could not use {}: {source}. Check its permissions and the free space.", path.display())]
    Io { path: PathBuf, source: io::Error },
}

impl Error {
    /// For `map_err`, after a failure to read or write `path`.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { path: path.to_owned(), source }
    }
}
