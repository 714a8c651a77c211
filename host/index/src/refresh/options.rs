//! What a refresh needs from its caller.

use std::time::Duration;

use inquest_contract::chunking::{ChunkerError, Outline, SourceFile};

use crate::error::Error;
use crate::files::tracked::ListTracked;

/// Cuts a file into chunks, as `wit/chunker.wit` describes.
pub trait Chunker {
    fn split(&mut self, file: &SourceFile) -> Result<Outline, ChunkerError>;
}

pub struct RefreshOptions<'a> {
    /// Called once on each worker thread that has a file to cut, so not at all if none changed.
    pub chunker: &'a (dyn Fn() -> Result<Box<dyn Chunker>, String> + Sync),
    /// An index that was made by another chunker is derived again.
    pub chunker_id: &'a str,
    /// Gives the chunker another try at the files that were skipped because it failed on them.
    pub retry_failed_files: bool,
    /// Told how many files are done, and how many there are to do.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
    /// Asked between files, and while waiting. A refresh that is cancelled publishes nothing.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// Asked only when git's index or the repository's list of files has changed.
    pub tracked: ListTracked<'a>,
    /// How long to wait for another refresh before settling for the last snapshot.
    pub wait: Duration,
}

impl RefreshOptions<'_> {
    pub(super) fn ensure_not_cancelled(&self) -> Result<(), Error> {
        if (self.is_cancelled)() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
