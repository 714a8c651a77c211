//! What a refresh needs from its caller.

use std::time::Duration;

use inquest_contract::chunking::{ChunkerError, Outline, SourceFile};
use inquest_contract::mapping::Facts;
use inquest_search::Error;
use inquest_search::store::manifest::PackIds;

use crate::files::tracked::ListTracked;

/// Cuts a file into chunks, and reports its facts, as `wit/chunker.wit` and `wit/mapping.wit` describe.
pub trait Chunker {
    /// With empty facts, the file is mapped by the names in its outline.
    fn describe(&mut self, file: &SourceFile) -> Result<(Outline, Facts), ChunkerError>;
}

pub struct RefreshOptions<'a> {
    /// Called once on each worker thread that has a file to cut, so not at all if none changed.
    pub chunker: &'a (dyn Fn() -> Result<Box<dyn Chunker>, String> + Sync),
    /// An index that was made by another chunker is derived again.
    pub chunker_id: &'a str,
    /// The files of a language whose pack has changed are cut again.
    pub pack_ids: &'a PackIds,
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
