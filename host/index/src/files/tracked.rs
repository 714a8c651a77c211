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

impl Tracked<'_> {
    /// The tracked files that `found`, which is sorted, lacks. None of them is reached through a link.
    pub fn missed(&self, found: &[Found]) -> Vec<Found> {
        let Self { root, index_dir, now, .. } = *self;
        let paths = self.missed_paths(found).unwrap_or_default();
        let examine = |path: &str| {
            let whole = root.join(path);
            whole.canonicalize().ok().filter(|real| *real == whole && !real.starts_with(index_dir))?;
            let about = whole.metadata().ok().filter(fs::Metadata::is_file)?;
            Some(Found {
                path: path.to_owned(),
                stamp: settled_stamp(&about, now),
                size: about.len(),
                skip: None,
            })
        };
        paths.split_terminator('\0').filter_map(examine).collect()
    }

    /// Each path ends with a NUL.
    fn missed_paths(&self, found: &[Found]) -> Option<String> {
        let Self { top, root, index_dir, list, now } = *self;
        let stamp = settled_stamp(
            &git_folder(top)?.join("index").metadata().ok().filter(fs::Metadata::is_file)?,
            now,
        );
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

/// In a submodule or a linked worktree, `.git` is a file that names the real folder.
pub(super) fn git_folder(top: &Path) -> Option<PathBuf> {
    let git = top.join(".git");
    if !git.is_file() {
        return Some(git);
    }
    let pointer = String::from_utf8(super::read(top, ".git").ok()?).ok()?;
    Some(top.join(pointer.strip_prefix("gitdir:")?.trim()))
}
