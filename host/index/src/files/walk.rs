//! Lists a repository's files as git would, with what the file system says about each.

use std::fs::Metadata;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ignore::{DirEntry, WalkBuilder, WalkState};
use serde::{Deserialize, Serialize};

use super::skip::{self, Skip};
use super::tracked::{ListTracked, Tracked};
use crate::Error;

const MOST_FILES: usize = 500_000;

/// Changes whenever a file's content does, unless both happen within one tick of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64);

pub struct Found {
    /// Relative to the root, with `/` between the parts.
    pub path: String,
    /// Absent if the file changed so lately that another change could leave the stamp the same.
    pub stamp: Option<Stamp>,
    pub size: u64,
    /// Why it is not a file to read, whatever its name and content.
    pub skip: Option<Skip>,
}

/// Everything under `root` that is not ignored, sorted by path. Both folders must be canonical.
pub fn walk(root: &Path, index_dir: &Path, list: ListTracked) -> Result<Vec<Found>, Error> {
    let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let Some(top) = root.ancestors().find(|folder| folder.join(".git").exists()) else {
        return walk_with(root, index_dir, false, started);
    };
    let mut found = walk_with(root, index_dir, true, started)?;
    // A folder that was asked for by name is wanted, even if a repository around it ignores it all.
    if found.is_empty() && top != root {
        found = walk_with(root, index_dir, false, started)?;
    }
    let missed = Tracked { top, root, index_dir, list, now: started }.missed(&found);
    if missed.is_empty() {
        return Ok(found);
    }
    found.extend(missed);
    in_order(root, found)
}

fn walk_with(root: &Path, index_dir: &Path, in_git: bool, started: Duration) -> Result<Vec<Found>, Error> {
    let all = Mutex::new(Vec::new());
    let mut builder = WalkBuilder::new(root);
    // Outside a repository nothing marks where the search for .gitignore files above should stop.
    builder.hidden(false).ignore(false).parents(in_git).require_git(in_git).current_dir(root);
    builder.build_parallel().run(|| {
        Box::new(|entry| {
            let found = match entry {
                Ok(entry) if is_bookkeeping(&entry, index_dir) => return WalkState::Skip,
                Ok(entry) => examine(root, &entry, started),
                Err(error) => unreadable(root, &error),
            };
            let Some(found) = found else { return WalkState::Continue };
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            all.push(found);
            // What is recorded is a file or a folder that is left out, so there is nothing to enter.
            if all.len() > MOST_FILES { WalkState::Quit } else { WalkState::Skip }
        })
    });
    in_order(root, all.into_inner().unwrap_or_else(PoisonError::into_inner))
}

fn in_order(root: &Path, mut all: Vec<Found>) -> Result<Vec<Found>, Error> {
    if all.len() > MOST_FILES {
        return Err(Error::TooManyFiles { root: root.to_owned(), limit: MOST_FILES });
    }
    all.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    all.dedup_by(|a, b| a.path == b.path);
    Ok(all)
}

pub(super) fn is_version_control(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj")
}

fn is_bookkeeping(entry: &DirEntry, index_dir: &Path) -> bool {
    let version_control = entry.file_name().to_str().is_some_and(is_version_control);
    entry.depth() > 0 && (version_control || entry.path().as_os_str() == index_dir.as_os_str())
}

/// `None` for a folder to enter.
fn examine(root: &Path, entry: &DirEntry, started: Duration) -> Option<Found> {
    let kind = entry.file_type().filter(|_| entry.depth() > 0)?;
    let path = relative(root, entry.path());
    let (mut stamp, mut size) = (None, 0);
    let skip = match entry.file_name().to_str() {
        None => Some(Skip::Name),
        Some(name) if kind.is_dir() => Some(skip::folder(name)?),
        Some(_) if kind.is_symlink() => Some(Skip::Link),
        Some(_) if !kind.is_file() => Some(Skip::Special),
        Some(_) => match entry.metadata() {
            Ok(metadata) => {
                (stamp, size) = (settled_stamp(&metadata, started), metadata.len());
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

pub fn settled_stamp(metadata: &Metadata, started: Duration) -> Option<Stamp> {
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    // Unlike the time of modification, the time of change cannot be set back by a tool.
    #[cfg(unix)]
    let (changed, inode) = {
        use std::os::unix::fs::MetadataExt;
        (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino())
    };
    #[cfg(not(unix))]
    let (changed, inode) = (modified, 0);

    let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2100 } else { 30 });
    let parts = [metadata.len(), inode, modified.as_nanos() as u64, changed.as_nanos() as u64];
    (changed + tick < started)
        .then(|| Stamp(xxhash_rust::xxh3::xxh3_64(parts.map(u64::to_le_bytes).as_flattened())))
}
