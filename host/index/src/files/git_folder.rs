//! Finds where git keeps its own files for a work tree, without starting git.

use std::path::{Path, PathBuf};

/// In a submodule or a linked worktree, `.git` is a file that names the real folder.
pub(super) fn git_folder(top: &Path) -> Option<PathBuf> {
    let git = top.join(".git");
    if !git.is_file() {
        return Some(git);
    }
    let pointer = String::from_utf8(super::read(top, ".git").ok()?).ok()?;
    Some(top.join(pointer.strip_prefix("gitdir:")?.trim()))
}

/// The folder that all the worktrees of a repository share.
fn shared_folder(git: &Path) -> PathBuf {
    let pointer = git.join("commondir").is_file().then(|| super::read(git, "commondir").ok()).flatten();
    git.join(String::from_utf8_lossy(&pointer.unwrap_or_default()).trim())
}

/// Git's index and its own list of what to ignore.
pub(super) fn files_of_git(top: &Path) -> Vec<PathBuf> {
    let Some(git) = git_folder(top) else { return Vec::new() };
    vec![git.join("index"), shared_folder(&git).join("info/exclude")]
}

/// Whether `folder` is a linked worktree whose files a walk of `root` also finds in another work tree.
/// `top` is the work tree at or above `root`, if there is one.
pub(super) fn is_second_worktree(folder: &Path, root: &Path, top: Option<&Path>) -> bool {
    let git = folder.join(".git").is_file().then(|| git_folder(folder)).flatten();
    let Some(git) = git.filter(|git| git.parent().is_some_and(|all| all.ends_with("worktrees"))) else {
        return false;
    };
    // A bare repository has no index, and no files but those of its worktrees.
    let own = top.and_then(git_folder).filter(|own| own.join("index").exists());
    let own_shared = own.and_then(|own| dunce::canonicalize(shared_folder(&own)).ok());
    match dunce::canonicalize(&git).and_then(|git| dunce::canonicalize(shared_folder(&git))) {
        Ok(shared) => {
            own_shared.as_ref() == Some(&shared) || (shared.starts_with(root) && shared.ends_with(".git"))
        }
        // After the repository was moved, its worktrees still point to where it was.
        Err(_) => own_shared
            .zip(git.file_name())
            .is_some_and(|(own, name)| own.join("worktrees").join(name).exists()),
    }
}
