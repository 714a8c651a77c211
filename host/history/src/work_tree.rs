//! Finds the work tree around a path, and the commit that it has checked out.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::Error;
use crate::git::{self, Deadline};

/// The top folder of the work tree that holds `path`, with links resolved. Starts no process.
pub fn work_tree_root(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()?.ancestors().find(|folder| is_top(folder)).map(Path::to_owned)
}

fn is_top(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    if !dot_git.is_file() {
        return dot_git.join("HEAD").is_file();
    }
    // Linked worktrees and submodules have a file that points to their repository.
    let mut start = [0; 7];
    File::open(dot_git).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"gitdir:"
}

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

pub fn find(root: &Path, deadline: Deadline) -> Result<Found, Error> {
    let Some(top) = work_tree_root(root) else { return Ok(Found::NoRepository) };
    let root = root.canonicalize().map_err(Error::io(root))?;
    let below = root.strip_prefix(&top).unwrap_or(Path::new(""));
    let prefix = below.iter().map(|part| format!("{}/", part.to_string_lossy())).collect();

    // With `--revs-only`, an unborn HEAD prints nothing instead of failing.
    let arguments = ["rev-parse", "--git-path", "shallow", "--revs-only", "HEAD"];
    let printed = git::run(git::command(&top).args(arguments), "", deadline)?.text(&top)?;
    let Some((shallow_file, head)) = printed.trim_end().rsplit_once('\n') else {
        return Ok(Found::NoCommits);
    };
    let shallow = read_plain_file(&top.join(shallow_file)).map(|boundary| xxh3_64(&boundary));
    Ok(Found::WorkTree(WorkTree { top, prefix, head: head.to_owned(), shallow }))
}

/// Reads a file unless it is a link, a pipe or a device, or larger than any source file.
pub fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    let about = fs::symlink_metadata(path).ok()?;
    (about.is_file() && about.len() <= crate::blobs::LARGEST as u64).then(|| fs::read(path).ok())?
}
