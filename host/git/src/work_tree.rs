//! Finds the work tree around a path.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const LONGEST_POINTER: u64 = 8 << 10;

/// The top folder of the work tree that holds `path`, with links resolved. Starts no process.
pub fn work_tree_root(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()?.ancestors().find(|folder| is_top(folder)).map(Path::to_owned)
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

/// The same folder in each other work tree of its repository, the main one first. Starts no process.
pub fn in_other_work_trees(folder: &Path) -> Vec<PathBuf> {
    let Some(top) = work_tree_root(folder) else { return Vec::new() };
    let below = folder.strip_prefix(&top).unwrap_or(Path::new(""));
    let own = follow(&top.join(".git")).unwrap_or(top.join(".git"));
    let shared = follow(&own.join("commondir")).unwrap_or(own);
    // Each linked worktree has a folder here, with a file that points back to its `.git`.
    let linked = shared.join("worktrees").read_dir().into_iter().flatten().flatten();
    let linked = linked.filter_map(|entry| follow(&entry.path().join("gitdir")));
    let dot_gits = [shared.clone()].into_iter().chain(linked).filter(|path| path.ends_with(".git"));
    let folders = dot_gits.filter_map(|dot_git| dunce::canonicalize(dot_git.parent()?.join(below)).ok());
    folders.filter(|other| other != folder).collect()
}

/// Where one of git's files that hold a path points.
fn follow(file: &Path) -> Option<PathBuf> {
    let mut pointer = String::new();
    file.is_file()
        .then(|| File::open(file).ok())??
        .take(LONGEST_POINTER)
        .read_to_string(&mut pointer)
        .ok()?;
    dunce::canonicalize(file.parent()?.join(pointer.trim_start_matches("gitdir:").trim())).ok()
}
