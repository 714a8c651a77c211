//! Lists the files of a commit or of git's index.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, io};

use inquest_commits::Error;

use crate::objects::CatFile;
use crate::reader::Reader;

/// The hash of each plain file, by its path from the history's root. Links and submodules are left out.
pub type Listing = BTreeMap<String, String>;

/// The files of a commit, which any thread may read.
pub struct Tree {
    files: Listing,
    git: Mutex<CatFile>,
}

impl Tree {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// A file that is too large to be source code reads as empty.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let blob = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        let found = self.git.lock().unwrap_or_else(PoisonError::into_inner).named(blob)?;
        found.ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Reader<'_> {
    pub fn tree_of(&self, commit: &str) -> Result<Tree, Error> {
        let git = self.objects()?;
        Ok(Tree { files: self.files_of(commit)?, git: Mutex::new(git) })
    }

    pub(super) fn files_of(&self, commit: &str) -> Result<Listing, Error> {
        let listed = self.git(&["ls-tree", "-r", "-z", commit])?;
        Ok(listed.split('\0').filter_map(|entry| self.listed_file(entry, 2)).collect())
    }

    /// Reads `MODE … HASH …<tab>PATH`, where the hash is the field with this index.
    fn listed_file(&self, entry: &str, field: usize) -> Option<(String, String)> {
        let (about, path) = entry.split_once('\t').filter(|_| entry.starts_with("100"))?;
        let path = path.strip_prefix(&self.tree.prefix).filter(|path| is_plain_path(path))?;
        Some((path.to_owned(), about.split(' ').nth(field)?.to_owned()))
    }

    /// What is staged, and the files of the work tree that may differ from it.
    pub(super) fn staged_files(&self) -> Result<(Listing, Vec<String>), Error> {
        let index = self.tree.top.join(self.git(&["rev-parse", "--git-path", "index"])?.trim_end());
        let written = fs::metadata(index).map_or(0, |about| modified(&about).as_secs());
        // Each entry ends with a NUL, and five lines about the file as git last saw it follow.
        let listed = self.git(&["ls-files", "--stage", "--debug", "-t", "-z"])?;
        let parts: Vec<&str> = listed.split('\0').collect();
        let mut staged = Listing::new();
        let mut doubtful = Vec::new();
        for (at, pair) in parts.windows(2).enumerate() {
            let entry = if at == 0 { pair[0] } else { pair[0].splitn(6, '\n').last().unwrap_or_default() };
            let Some((tag, entry)) = entry.split_once(' ') else { continue };
            let Some((path, hash)) = self.listed_file(entry, 1) else { continue };
            let is_left_out_by_sparse_checkout = tag == "S";
            if !is_left_out_by_sparse_checkout && !self.is_as_git_saw_it(&path, pair[1], written) {
                doubtful.push(path.clone());
            }
            staged.insert(path, hash);
        }
        doubtful.dedup();
        Ok((staged, doubtful))
    }

    /// A file that changed in the second in which git wrote its index may have changed again unnoticed.
    fn is_as_git_saw_it(&self, path: &str, seen: &str, index_written: u64) -> bool {
        fs::symlink_metadata(self.tree.top.join(self.tree.whole_path(path))).is_ok_and(|about| {
            let line =
                |name, time: Duration| format!("  {name}: {}:{}\n", time.as_secs(), time.subsec_nanos());
            let times = line("ctime", changed(&about)) + &line("mtime", modified(&about));
            changed(&about).max(modified(&about)).as_secs() < index_written && seen.starts_with(&times)
        })
    }
}

fn modified(about: &fs::Metadata) -> Duration {
    about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

#[cfg(unix)]
fn changed(about: &fs::Metadata) -> Duration {
    use std::os::unix::fs::MetadataExt;
    Duration::new(about.ctime().max(0) as u64, about.ctime_nsec() as u32)
}

/// Git for Windows records when a file was made.
#[cfg(windows)]
fn changed(about: &fs::Metadata) -> Duration {
    about.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

/// A tree or a diff can hold any path at all.
pub(super) fn is_plain_path(path: &str) -> bool {
    !path.split('/').any(|part| matches!(part, "" | "." | ".." | ".git"))
}
