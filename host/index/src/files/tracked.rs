//! Finds the files that an ignore rule matches but git tracks, and so does not ignore.
//!
//! Starting git would be a large part of a search, so the list is kept until git's index or the walk changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use super::found::{Found, settled_stamp};
use super::skip::{self, is_version_control};

const CACHE_FILE: &str = "tracked";

/// Gives the paths under a folder that git tracks, relative to it, or `None` if git cannot say.
pub type ListTracked<'a> = &'a (dyn Fn(&Path) -> Option<Vec<String>> + Sync);

pub struct Tracked<'a> {
    /// The folder at or above `root` that holds `.git`.
    pub top: &'a Path,
    pub root: &'a Path,
    pub index_dir: &'a Path,
    pub list: ListTracked<'a>,
    pub now: Duration,
}

/// The tracked files that a walk did not come to.
#[derive(Default)]
pub struct Missed {
    /// Those that exist. None of them is reached through a link.
    pub found: Vec<Found>,
    /// The whole paths of those that do not, but may come back.
    pub absent: Vec<PathBuf>,
}

impl Tracked<'_> {
    /// `found` is sorted. `None` if git could not say.
    pub fn missed(&self, found: &[Found]) -> Option<Missed> {
        let mut missed = Missed::default();
        let git_index = git_folder(self.top).and_then(|git| git.join("index").metadata().ok());
        let Some(git_index) = git_index.filter(fs::Metadata::is_file) else { return Some(missed) };
        for path in self.missed_paths(found, &git_index)?.split_terminator('\0') {
            match self.examine(path) {
                Some(file) => missed.found.push(file),
                None => missed.absent.push(self.root.join(path)),
            }
        }
        Some(missed)
    }

    fn examine(&self, path: &str) -> Option<Found> {
        let whole = self.root.join(path);
        whole.canonicalize().ok().filter(|real| *real == whole && !real.starts_with(self.index_dir))?;
        let about = whole.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Found {
            path: path.to_owned(),
            stamp: settled_stamp(&about, self.now),
            size: about.len(),
            skip: None,
        })
    }

    /// Each path ends with a NUL.
    fn missed_paths(&self, found: &[Found], git_index: &fs::Metadata) -> Option<String> {
        let Self { root, index_dir, list, now, .. } = *self;
        let stamp = settled_stamp(git_index, now);
        let mut inputs = Xxh3::new();
        inputs.update(&postcard::to_stdvec(&stamp).ok()?);
        found.iter().flat_map(|file| [file.path.as_bytes(), b"\0"]).for_each(|bytes| inputs.update(bytes));
        // The checksum covers the inputs too, so it fails for a file that is out of date as well as a damaged one.
        let checksum = |paths: &str| {
            let mut sum = inputs.clone();
            sum.update(paths.as_bytes());
            format!("{:016x}", sum.digest())
        };

        let cache_file = index_dir.join(CACHE_FILE);
        let cached = fs::read_to_string(&cache_file).unwrap_or_default();
        if let Some((_, paths)) = cached.split_once('\n').filter(|(sum, paths)| *sum == checksum(paths)) {
            return Some(paths.to_owned());
        }
        let is_found = |path: &String| found.binary_search_by(|file| file.path.cmp(path)).is_ok();
        let wanted = list(root)?.into_iter().filter(|path| !is_found(path) && is_in_reach(path));
        let paths: String = wanted.map(|path| path + "\0").collect();
        if stamp.is_some() {
            fs::write(cache_file, format!("{}\n{paths}", checksum(&paths))).ok();
        }
        Some(paths)
    }
}

/// Whether the walk would have come to it, but for the ignore rules. Git's index can hold any path at all.
fn is_in_reach(path: &str) -> bool {
    let is_left_out = |part| is_version_control(part) || skip::folder(part).is_some();
    !path.split('/').any(|part| matches!(part, "" | "." | "..") || is_left_out(part))
}

/// Git's index and its own list of what to ignore. Linked worktrees share the second.
pub(super) fn files_of_git(top: &Path) -> Vec<PathBuf> {
    let Some(git) = git_folder(top) else { return Vec::new() };
    let shared = super::read(&git, "commondir").unwrap_or_default();
    vec![git.join("index"), git.join(String::from_utf8_lossy(&shared).trim()).join("info/exclude")]
}

/// In a submodule or a linked worktree, `.git` is a file that names the real folder.
fn git_folder(top: &Path) -> Option<PathBuf> {
    let git = top.join(".git");
    if !git.is_file() {
        return Some(git);
    }
    let pointer = String::from_utf8(super::read(top, ".git").ok()?).ok()?;
    Some(top.join(pointer.strip_prefix("gitdir:")?.trim()))
}
