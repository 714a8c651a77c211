//! What can go wrong while building or reading an index.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read the repository at {}: {reason}. Give the path of a folder", path.display())]
    Root { path: PathBuf, reason: io::Error },
    #[error("nothing to index in {}: {why}. Give a folder that holds source or text files", root.display())]
    NothingToIndex { root: PathBuf, why: String },
    #[error(
        "{} holds more than {limit} files. Index a folder inside it, or list what does not matter in .gitignore",
        root.display()
    )]
    TooManyFiles { root: PathBuf, limit: usize },
    #[error("cannot {action} {}: {reason}. Check the free space and the permissions there", path.display())]
    Io { action: &'static str, path: PathBuf, reason: io::Error },
    #[error("another process is refreshing the index. Ask again when it has finished")]
    Busy,
    #[error("the index is damaged ({0}). Run `inquest index` to rebuild it")]
    Damaged(String),
    #[error(
        "the index has format {found}, which this version no longer reads. Run `inquest index` to rebuild it"
    )]
    OlderFormat { found: u32 },
    #[error(
        "the index in {} has format {found} and this version reads format {supported}. \
         Upgrade Inquest, or set INQUEST_HOME to another folder",
        index_dir.display()
    )]
    NewerFormat { index_dir: PathBuf, found: u32, supported: u32 },
    #[error("cannot start the chunker: {0}")]
    Chunker(String),
    #[error("the chunker cannot run: {0}. Free some memory or raise the limit on it, and try again")]
    ChunkerCannotRun(String),
    #[error("indexing was stopped. Try again")]
    Cancelled,
    #[error(
        "the path filter `{pattern}` is not valid: {reason}. Give a folder, or a glob such as `src/**/*.rs`"
    )]
    PathFilter { pattern: String, reason: String },
}

impl Error {
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |reason| Error::Io { action, path: path.to_owned(), reason }
    }

    /// Segments are built in memory and checked before they are read, so a failure inside one is bad data.
    pub fn damaged(reason: impl std::fmt::Display) -> Error {
        Error::Damaged(reason.to_string())
    }
}
