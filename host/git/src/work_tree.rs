//! Finds the work tree around a path.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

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
