//! Lists the files that git tracks.

use std::path::Path;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::process::{self, Ending, Output};
use crate::{Deadline, Error, work_tree_root};

const TIMEOUT: Duration = Duration::from_secs(30);
/// How `ls-files -t` tags a file that a sparse checkout leaves out.
const SKIPPED: &str = "S";

#[derive(Debug, Default)]
pub struct Tracked {
    pub checked_out: Vec<String>,
    /// By a sparse checkout.
    pub left_out: Vec<String>,
}

/// The tracked files under `folder`, relative to it. `folder` has to be canonical. A submodule is one entry.
///
/// `None` if git cannot say, as outside a repository. The only error is [`Error::Cancelled`].
pub fn tracked_files(folder: &Path, cancel: &CancellationToken) -> Result<Option<Tracked>, Error> {
    let Some(top) = work_tree_root(folder) else { return Ok(None) };
    let Ok(subfolder) = folder.strip_prefix(&top) else { return Ok(None) };
    // This reads git's index and no file of the work tree, so it starts no filter.
    match process::output(&top, &["ls-files", "-t", "-z"], "", &Deadline::new(TIMEOUT, cancel)) {
        Ok(Output { stdout, ending: Ending::Finished }) => Ok(Some(files_under(subfolder, &stdout))),
        Err(Error::Cancelled) => Err(Error::Cancelled),
        _ => Ok(None),
    }
}

fn files_under(subfolder: &Path, listing: &[u8]) -> Tracked {
    let mut tracked = Tracked::default();
    let entries = listing.split(|byte| *byte == 0).filter_map(|entry| str::from_utf8(entry).ok());
    for (tag, path) in entries.filter_map(|entry| entry.split_once(' ')) {
        let relative = Path::new(path).strip_prefix(subfolder).ok().and_then(Path::to_str);
        let list = if tag == SKIPPED { &mut tracked.left_out } else { &mut tracked.checked_out };
        list.extend(relative.map(str::to_owned));
    }
    tracked
}
