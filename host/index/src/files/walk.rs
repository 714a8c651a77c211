//! Lists a repository's files as git would, with what the file system says about each.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ignore::{DirEntry, WalkBuilder, WalkState};
use inquest_search::Error;

use super::found::{Found, settled_stamp};
use super::git_folder::{files_of_git, is_second_worktree};
use super::skip::{self, Skip, is_version_control};
use super::tracked::{ListTracked, Tracked};

const MOST_FILES: usize = 500_000;

/// The result of a walk.
#[derive(Default)]
pub struct Listing {
    /// Sorted by path.
    pub found: Vec<Found>,
    /// What else the result depends on: the folders that were entered, the ignore files and git's index.
    /// They need not exist.
    pub other_inputs: Vec<PathBuf>,
    /// Whether git failed to list its files, so that the next walk may find more.
    pub git_failed: bool,
}

/// Everything under `root` that is not ignored. Both folders must be canonical.
pub fn walk(root: &Path, index_dir: &Path, list: ListTracked) -> Result<Listing, Error> {
    let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let Some(top) = root.ancestors().find(|folder| folder.join(".git").exists()) else {
        return walk_with(root, index_dir, None, started);
    };
    let mut listing = walk_with(root, index_dir, Some(top), started)?;
    // A folder that was asked for by name is wanted, even if a repository around it ignores it all.
    if listing.found.is_empty() && top != root {
        listing = walk_with(root, index_dir, None, started)?;
    }
    let above = root.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    listing.other_inputs.extend(above.map(|folder| folder.join(".gitignore")));
    listing.other_inputs.extend(files_of_git(top));
    let missed = Tracked { top, root, index_dir, list, now: started }.missed(&listing.found);
    listing.git_failed = missed.is_none();
    let missed = missed.unwrap_or_default();
    listing.other_inputs.extend(missed.absent);
    if !missed.found.is_empty() {
        listing.found.extend(missed.found);
        listing.found = in_order(root, listing.found)?;
    }
    Ok(listing)
}

/// `top` is the work tree whose rules apply.
fn walk_with(root: &Path, index_dir: &Path, top: Option<&Path>, started: Duration) -> Result<Listing, Error> {
    let in_git = top.is_some();
    let listing = Mutex::new(Listing::default());
    let locked = || listing.lock().unwrap_or_else(PoisonError::into_inner);
    let mut builder = WalkBuilder::new(root);
    // Outside a repository nothing marks where the search for .gitignore files above should stop.
    builder.hidden(false).ignore(false).parents(in_git).require_git(in_git).current_dir(root);
    builder.build_parallel().run(|| {
        Box::new(|entry| {
            let found = match &entry {
                Ok(entry) if is_bookkeeping(entry, index_dir) => return WalkState::Skip,
                Ok(entry) => examine(root, top, entry, started),
                Err(error) => unreadable(root, error),
            };
            let mut listing = locked();
            let Some(found) = found else {
                if let Ok(folder) = entry {
                    listing.other_inputs.extend([folder.path().join(".gitignore"), folder.into_path()]);
                }
                return WalkState::Continue;
            };
            listing.found.push(found);
            // What is recorded is a file or a folder that is left out, so there is nothing to enter.
            if listing.found.len() > MOST_FILES { WalkState::Quit } else { WalkState::Skip }
        })
    });
    let Listing { found, mut other_inputs, .. } = std::mem::take(&mut *locked());
    other_inputs.extend(ignore::gitignore::gitconfig_excludes_path());
    Ok(Listing { found: in_order(root, found)?, other_inputs, git_failed: false })
}

fn in_order(root: &Path, mut all: Vec<Found>) -> Result<Vec<Found>, Error> {
    if all.len() > MOST_FILES {
        return Err(Error::TooManyFiles { root: root.to_owned(), limit: MOST_FILES });
    }
    all.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    all.dedup_by(|a, b| a.path == b.path);
    Ok(all)
}

fn is_bookkeeping(entry: &DirEntry, index_dir: &Path) -> bool {
    let version_control = entry.file_name().to_str().is_some_and(is_version_control);
    entry.depth() > 0 && (version_control || entry.path().as_os_str() == index_dir.as_os_str())
}

/// `None` for a folder to enter.
fn examine(root: &Path, top: Option<&Path>, entry: &DirEntry, started: Duration) -> Option<Found> {
    let kind = entry.file_type().filter(|_| entry.depth() > 0)?;
    let path = relative(root, entry.path());
    let mut stamp = None;
    let mut size = 0;
    let skip = match entry.file_name().to_str() {
        None => Some(Skip::Name),
        Some(_) if kind.is_dir() && is_second_worktree(entry.path(), root, top) => Some(Skip::Worktree),
        Some(name) if kind.is_dir() => Some(skip::folder(name)?),
        Some(_) if kind.is_symlink() => Some(Skip::Link),
        Some(_) if !kind.is_file() => Some(Skip::Special),
        Some(_) => match entry.metadata() {
            Ok(metadata) => {
                stamp = settled_stamp(&metadata, started);
                size = metadata.len();
                None
            }
            Err(error) => return unreadable(root, &error),
        },
    };
    Some(Found { path, stamp, size, skip })
}

/// `None` for a bad line in an ignore file, which git passes over too.
fn unreadable(root: &Path, error: &ignore::Error) -> Option<Found> {
    match error {
        ignore::Error::WithDepth { err, .. } => unreadable(root, err),
        ignore::Error::WithPath { path, err } => {
            let skip = Some(Skip::Unreadable(err.io_error()?.kind().to_string()));
            path.starts_with(root).then(|| Found { path: relative(root, path), stamp: None, size: 0, skip })
        }
        _ => None,
    }
}

fn relative(root: &Path, path: &Path) -> String {
    let inside = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    if cfg!(windows) { inside.replace('\\', "/") } else { inside.into_owned() }
}
