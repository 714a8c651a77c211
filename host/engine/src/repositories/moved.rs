//! Recognises a registered folder that has gone, and the same folder at another path.

use std::path::Path;

use inquest_index::open_snapshot;
use inquest_store::Repository;

use super::files::Files;

/// How many of an index's files are looked for at the new path.
const SAMPLE: usize = 50;

/// For a repository of this host. A folder that cannot be looked at may still be there.
pub(super) fn is_gone(repository: &Repository) -> bool {
    !repository.is_remote && Path::new(&repository.location).try_exists().is_ok_and(|exists| !exists)
}

/// Whether `new` has the last name of the folder that has gone, and most of its files. It blocks.
pub(super) fn has_moved(gone: &Files, new: &Files) -> bool {
    if gone.root.file_name() != new.root.file_name() {
        return false;
    }
    let Ok(Some(snapshot)) = open_snapshot(&gone.index_dir()) else { return false };
    let sample: Vec<&str> = snapshot.paths().step_by(snapshot.file_count().div_ceil(SAMPLE).max(1)).collect();
    sample.iter().filter(|path| new.root.join(path).exists()).count() * 2 > sample.len()
}
