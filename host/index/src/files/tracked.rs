//! Finds what git tracks and a walk misses: files that an ignore rule matches, and what is not checked out.
//!
//! Starting git would be a large part of a search, so the list is kept until git's index or the walk changes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use super::found::{Found, settled_stamp};
use super::git_folder::git_folder;
use super::skip::{self, Skip, is_version_control};

const CACHE_FILE: &str = "tracked";

/// In the list, it starts a path that a sparse checkout leaves out. No other path starts so.
const LEFT_OUT: char = '/';
/// A sparse checkout by patterns can leave out any number of single files.
const MOST_LEFT_OUT: usize = 1_000;

/// The paths under a folder that git tracks, relative to it.
#[derive(Default)]
pub struct TrackedFiles {
    pub checked_out: Vec<String>,
    /// By a sparse checkout.
    pub left_out: Vec<String>,
}

/// Gives `None` if git cannot say.
pub type ListTracked<'a> = &'a (dyn Fn(&Path) -> Option<TrackedFiles> + Sync);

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
    /// Those that exist, none of which is reached through a link, and those that are not checked out.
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
            if let Some(path) = path.strip_prefix(LEFT_OUT) {
                missed.found.push(skipped(path, Skip::NotCheckedOut));
                continue;
            }
            match self.examine(path) {
                Some(file) => missed.found.push(file),
                None => missed.absent.push(self.root.join(path)),
            }
        }
        Some(missed)
    }

    fn examine(&self, path: &str) -> Option<Found> {
        let whole = self.root.join(path);
        dunce::canonicalize(&whole)
            .ok()
            .filter(|real| *real == whole && !real.starts_with(self.index_dir))?;
        // The only folders that git tracks are submodules.
        if whole.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            return Some(skipped(path, Skip::EmptySubmodule));
        }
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
        // The seed changes with what the list holds.
        let mut inputs = Xxh3::with_seed(2);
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
        let is_missed = |path: &&String| !is_found(path) && is_in_reach(path);
        let TrackedFiles { checked_out, left_out } = list(root)?;
        let left_out: BTreeSet<&str> =
            left_out.iter().filter(is_missed).map(|path| highest_missing(path, found)).collect();
        let mut paths: String =
            checked_out.iter().filter(is_missed).map(|path| format!("{path}\0")).collect();
        paths.extend(left_out.iter().take(MOST_LEFT_OUT).map(|path| format!("{LEFT_OUT}{path}\0")));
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

/// The highest folder of `path` in which the walk found nothing, or else the path itself. `found` is sorted.
fn highest_missing<'a>(path: &'a str, found: &[Found]) -> &'a str {
    let has_nothing = |folder: &&str| {
        let next = found.get(found.partition_point(|file| file.path.as_str() < *folder));
        next.is_none_or(|file| !file.path.starts_with(folder))
    };
    let folder = path.match_indices('/').map(|(at, _)| &path[..=at]).find(has_nothing);
    folder.map_or(path, |folder| folder.trim_end_matches('/'))
}

fn skipped(path: &str, reason: Skip) -> Found {
    Found { path: path.to_owned(), stamp: None, size: 0, skip: Some(reason) }
}
