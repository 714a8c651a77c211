//! Finds the files that some commits touch, each with its content before and after.

use std::collections::BTreeSet;

use super::changed_file::ChangedFile;
use crate::blobs::{BlobId, Blobs};
use crate::reader::Reader;
use crate::source::FileVersions;
use crate::{Error, paths, text};

/// A change that touches more is refused.
pub const MOST_FILES: usize = 2_000;
const MOST_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct Difference {
    pub files: Vec<ChangedFile>,
    /// The commit before the change, unless that is HEAD or there is none, and the one after it if it is committed.
    pub base: Option<String>,
    pub tip: Option<String>,
    /// For the staged change: each file that the work tree has edited further, with `old` as it is staged.
    pub unstaged: Vec<ChangedFile>,
    /// The names of those who made it.
    pub authors: Vec<String>,
}

impl Difference {
    /// Drops the files that are as they were, and joins those that were renamed.
    pub fn tidied(mut self) -> Difference {
        self.files.retain(|file| file.path != file.old_path || !is_same(&file.old, &file.new));
        pair_renames(&mut self.files);
        self
    }
}

impl Reader<'_> {
    /// `REV`, `A..B` or `A...B`. It names no authors.
    pub fn committed(&self, range: &str) -> Result<Difference, Error> {
        let (base, tip) = match (range.split_once("..."), range.split_once("..")) {
            (Some((from, to)), _) => (Some(self.shared_commit(from, to)?), self.commit_called(to)?),
            (None, Some((from, to))) => (Some(self.commit_called(from)?), self.commit_called(to)?),
            (None, None) => {
                let tip = self.commit_called(range)?;
                (self.source.resolve(&format!("{tip}^"), &self.deadline)?, tip)
            }
        };
        if base.is_none() && self.tree.shallow.is_some() {
            return Err(Error::NoSharedCommit(range.to_owned()));
        }
        let files =
            self.read_versions(self.source.changed_files(base.as_deref(), &tip, &self.deadline)?)?;
        Ok(Difference { files, base, tip: Some(tip), ..Difference::default() }.tidied())
    }

    /// The first `most` source files that a commit changed against its first parent, in `places` if any are given.
    pub fn source_files_of(
        &self,
        commit: &str,
        places: &[String],
        most: usize,
    ) -> Result<Vec<ChangedFile>, Error> {
        let parent = self.source.resolve(&format!("{commit}^"), &self.deadline)?;
        let mut versions = self.source.changed_files(parent.as_deref(), commit, &self.deadline)?;
        let is_wanted =
            |path: &str| places.is_empty() || places.iter().any(|place| paths::is_within(path, place));
        versions.retain(|(path, ..)| paths::is_code(path) && is_wanted(path));
        versions.truncate(most);
        let mut files = self.read_versions(versions)?;
        pair_renames(&mut files);
        Ok(files)
    }

    /// An empty name is HEAD, as in `main..`.
    fn commit_called(&self, name: &str) -> Result<String, Error> {
        self.resolve(if name.is_empty() { "HEAD" } else { name })?
            .ok_or_else(|| Error::NoSuchRevision(name.to_owned()))
    }

    pub fn shared_commit(&self, one: &str, other: &str) -> Result<String, Error> {
        let shared = self.source.shared_commit(
            &self.commit_called(one)?,
            &self.commit_called(other)?,
            &self.deadline,
        )?;
        shared.ok_or_else(|| Error::NoSharedCommit(format!("{one}...{other}")))
    }

    pub fn read_versions(&self, versions: Vec<FileVersions>) -> Result<Vec<ChangedFile>, Error> {
        if versions.len() > MOST_FILES {
            return Err(too_large());
        }
        let mut blobs = self.source.blobs(&self.deadline)?;
        let mut files = Vec::new();
        for (path, old, new) in versions {
            let (old, new) = (self.read_blob(&mut blobs, old)?, self.read_blob(&mut blobs, new)?);
            files.push(ChangedFile { old_path: path.clone(), path, old, new });
            ensure_within_limits(&files)?;
        }
        Ok(files)
    }

    pub fn read_blob(&self, blobs: &mut Blobs, id: Option<BlobId>) -> Result<Option<Vec<u8>>, Error> {
        let Some(id) = id else { return Ok(None) };
        match blobs.bytes(id) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(_) if self.deadline.passed() => Err(Error::OutOfTime),
            Err(_) => Err(Error::unreadable(format!("this clone lacks the file {id}."))),
        }
    }
}

pub fn too_large() -> Error {
    Error::ChangeTooLarge { files: MOST_FILES, megabytes: MOST_BYTES >> 20 }
}

pub fn ensure_within_limits(files: &[ChangedFile]) -> Result<(), Error> {
    let bytes: usize = files.iter().flat_map(|file| [&file.old, &file.new]).flatten().map(Vec::len).sum();
    if files.len() > MOST_FILES || bytes > MOST_BYTES { Err(too_large()) } else { Ok(()) }
}

/// Git may have turned the line ends on the way to the work tree.
pub fn is_same(old: &Option<Vec<u8>>, new: &Option<Vec<u8>>) -> bool {
    let Some((old, new)) = old.as_ref().zip(new.as_ref()) else { return old == new };
    old == new || old.iter().filter(|byte| **byte != b'\r').eq(new.iter().filter(|byte| **byte != b'\r'))
}

/// Joins a deleted file with a new one that has most of its lines.
fn pair_renames(files: &mut Vec<ChangedFile>) {
    let lines = |content: &Option<Vec<u8>>| -> BTreeSet<u64> {
        let content = text::decode(content.clone().unwrap_or_default());
        text::lines(&content).iter().map(|line| line.fingerprint).collect()
    };
    let mut deleted: Vec<_> =
        files.extract_if(.., |file| file.new.is_none()).map(|it| (lines(&it.old), it)).collect();
    for created in files.iter_mut().filter(|file| file.old.is_none()) {
        let own = lines(&created.new);
        let has_most = |(other, _): &(BTreeSet<u64>, _)| {
            own.intersection(other).count() * 2 > own.len().max(other.len())
        };
        if let Some(at) = deleted.iter().position(has_most) {
            let (_, earlier) = deleted.remove(at);
            created.old_path = earlier.path;
            created.old = earlier.old;
        }
    }
    files.extend(deleted.into_iter().map(|(_, file)| file));
}
