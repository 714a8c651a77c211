//! Finds the commit that a folder has checked out, and where the folder is in its work tree.

use std::fs;
use std::path::{Path, PathBuf};

use inquest_git::{Deadline, Error, work_tree_root};
use xxhash_rust::xxh3::xxh3_64;

/// A work tree that has a commit.
pub struct WorkTree {
    pub top: PathBuf,
    /// From `top` to the indexed folder: empty, or ending in `/`.
    pub prefix: String,
    pub head: String,
    /// Identifies where a shallow clone is cut off.
    pub shallow: Option<u64>,
}

pub enum Found {
    NoRepository,
    NoCommits,
    WorkTree(WorkTree),
}

pub fn find(root: &Path, deadline: &Deadline) -> Result<Found, Error> {
    let Some(top) = work_tree_root(root) else { return Ok(Found::NoRepository) };
    let root = root.canonicalize().map_err(Error::io(root))?;
    let below = root.strip_prefix(&top).unwrap_or(Path::new(""));
    let prefix = below.iter().map(|part| format!("{}/", part.to_string_lossy())).collect();

    // With `--revs-only`, an unborn HEAD prints nothing instead of failing.
    let arguments = ["rev-parse", "--git-path", "shallow", "--revs-only", "HEAD"];
    let printed = inquest_git::run(&top, &arguments, deadline)?;
    let Some((shallow_file, head)) = printed.trim_end().rsplit_once('\n') else {
        return Ok(Found::NoCommits);
    };
    let shallow = read_plain_file(&top.join(shallow_file)).map(|boundary| xxh3_64(&boundary));
    Ok(Found::WorkTree(WorkTree { top, prefix, head: head.to_owned(), shallow }))
}

/// Reads a file unless it is a link, a pipe or a device, or larger than any source file.
pub fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    let about = fs::symlink_metadata(path).ok()?;
    (about.is_file() && about.len() <= crate::blobs::LARGEST_FILE as u64).then(|| fs::read(path).ok())?
}
