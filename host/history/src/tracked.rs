//! Lists the files that git tracks.

use std::path::Path;
use std::time::Duration;

use crate::git::{self, Deadline, Ending};
use crate::work_tree_root;

const PATIENCE: Duration = Duration::from_secs(30);

/// Those under `folder`, which is canonical, relative to it. `None` if git cannot say.
///
/// What a sparse checkout leaves out is left out, and so are the files of submodules.
pub fn tracked_files(folder: &Path) -> Option<Vec<String>> {
    let top = work_tree_root(folder)?;
    // This reads git's index and no file of the work tree, so it starts no filter.
    let mut git = git::command(&top);
    let listed = git::run(git.args(["ls-files", "-t", "-z"]), "", Deadline::after(PATIENCE)).ok()?;
    let Ending::Finished = listed.ending else { return None };
    let inside = folder.strip_prefix(&top).ok()?;
    let entries = listed.stdout.split(|byte| *byte == 0).filter_map(|entry| str::from_utf8(entry).ok());
    let present = entries.filter_map(|entry| entry.split_once(' ')).filter(|(tag, _)| *tag != "S");
    let relative = present.filter_map(|(_, path)| Path::new(path).strip_prefix(inside).ok()?.to_str());
    Some(relative.map(str::to_owned).collect())
}
