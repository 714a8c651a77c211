//! Finds the work tree around a path.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const LONGEST_POINTER: u64 = 8 << 10;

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

/// For a folder of a linked worktree, the same folder of the main one. Starts no process.
pub fn in_main_work_tree(folder: &Path) -> Option<PathBuf> {
    let top = work_tree_root(folder)?;
    let mut pointer = String::new();
    File::open(top.join(".git")).ok()?.take(LONGEST_POINTER).read_to_string(&mut pointer).ok()?;
    // A linked worktree's repository is MAIN/.git/worktrees/NAME.
    let own = top.join(pointer.strip_prefix("gitdir:")?.trim()).canonicalize().ok()?;
    let main = own.parent().filter(|all| all.ends_with(".git/worktrees"))?.parent()?.parent()?;
    main.join(folder.strip_prefix(&top).ok()?).canonicalize().ok()
}
