//! Finds the files that a change touches, each with its content before and after.

use std::collections::BTreeSet;

use super::applied::{Direction, apply};
use super::changed_file::ChangedFile;
use super::listing::is_plain_path;
use crate::blobs::Blobs;
use crate::patch::{self, FilePatch};
use crate::reader::Reader;
use crate::work_tree::read_plain_file;
use crate::{Error, paths, text};

/// A change that touches more is refused.
const MOST_FILES: usize = 2_000;
const MOST_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Reviewed {
    /// All that is not committed, new files included.
    WorkTree,
    Staged,
    /// `REV`, `A..B` or `A...B`.
    Revisions(String),
    /// All that the work tree has changed since it left this branch, whether committed or not.
    Since(String),
    /// A unified diff, which the work tree may or may not hold already.
    Diff(String),
}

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

/// A file's path, and the hashes of its two versions.
type Versions = (String, Option<String>, Option<String>);

impl Reader<'_> {
    /// `present` lists the files of the work tree that git does not ignore.
    pub fn difference(&self, reviewed: &Reviewed, present: &[&str]) -> Result<Difference, Error> {
        let mut difference = match reviewed {
            Reviewed::Revisions(range) => self.committed(range)?,
            Reviewed::Diff(diff) => Difference { files: self.of_diff(diff)?, ..Difference::default() },
            Reviewed::Staged => self.uncommitted(&self.tree.head, true, present)?,
            Reviewed::WorkTree => self.uncommitted(&self.tree.head, false, present)?,
            Reviewed::Since(branch) => {
                let base = self.shared_commit(branch, "HEAD")?;
                Difference { base: Some(base.clone()), ..self.uncommitted(&base, false, present)? }
            }
        };
        difference.files.retain(|file| file.path != file.old_path || !is_same(&file.old, &file.new));
        pair_renames(&mut difference.files);
        Ok(difference)
    }

    /// The first `most` source files that a commit changed against its first parent, in `places` if any are given.
    pub fn source_files_of(
        &self,
        commit: &str,
        places: &[String],
        most: usize,
    ) -> Result<Vec<ChangedFile>, Error> {
        let parent = self.tree.resolve(&format!("{commit}^"), &self.deadline)?;
        let mut versions = self.between_commits(parent.as_deref(), commit)?;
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

    fn shared_commit(&self, one: &str, other: &str) -> Result<String, Error> {
        let arguments = ["merge-base", &self.commit_called(one)?, &self.commit_called(other)?];
        match inquest_git::run(&self.tree.top, &arguments, &self.deadline) {
            Err(Error::Git { .. }) => Err(Error::NoSharedCommit(format!("{one}...{other}"))),
            found => Ok(found?.trim().to_owned()),
        }
    }

    fn committed(&self, range: &str) -> Result<Difference, Error> {
        let git = |arguments: &[&str]| inquest_git::run(&self.tree.top, arguments, &self.deadline);
        let (base, tip) = match (range.split_once("..."), range.split_once("..")) {
            (Some((from, to)), _) => (Some(self.shared_commit(from, to)?), self.commit_called(to)?),
            (None, Some((from, to))) => (Some(self.commit_called(from)?), self.commit_called(to)?),
            (None, None) => {
                let tip = self.commit_called(range)?;
                (self.tree.resolve(&format!("{tip}^"), &self.deadline)?, tip)
            }
        };
        if base.is_none() && self.tree.shallow.is_some() {
            return Err(Error::NoSharedCommit(range.to_owned()));
        }
        let commits = base.as_ref().map_or(tip.clone(), |base| format!("{base}..{tip}"));
        let listed = git(&[
            "rev-list",
            "--no-merges",
            "--max-count=1000",
            "--encoding=UTF-8",
            "--format=%x00%an%x00%ae",
            &commits,
            "--",
        ])?;
        let people = listed.lines().filter_map(|line| line.strip_prefix('\0')?.split_once('\0'));
        let authors = people.map(|(name, email)| self.proper_name(name, email)).collect();
        let files = self.read_versions(self.between_commits(base.as_deref(), &tip)?)?;
        Ok(Difference { files, base, tip: Some(tip), authors, ..Difference::default() })
    }

    fn proper_name(&self, name: &str, email: &str) -> String {
        self.mailmap.proper(&crate::index::Author { name: name.to_owned(), email: email.to_owned() }).name
    }

    fn between_commits(&self, base: Option<&str>, tip: &str) -> Result<Vec<Versions>, Error> {
        let options =
            ["diff-tree", "-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-commit-id", "--root"];
        let arguments: Vec<&str> = options.into_iter().chain(base).chain([tip, "--"]).collect();
        let printed = inquest_git::run(&self.tree.top, &arguments, &self.deadline)?;
        let fields: Vec<&str> = printed.split('\0').collect();
        let versions = |[about, path]: &[&str; 2]| {
            let about: Vec<&str> = about.trim_start_matches(':').split(' ').collect();
            let plain_file = |side: usize| {
                about.get(side + 2).filter(|_| about[side].starts_with("100")).map(|it| (*it).to_owned())
            };
            Some((path.strip_prefix(&self.tree.prefix)?.to_owned(), plain_file(0), plain_file(1)))
        };
        Ok(fields.as_chunks().0.iter().filter_map(versions).collect())
    }

    fn uncommitted(&self, base: &str, only_staged: bool, present: &[&str]) -> Result<Difference, Error> {
        let committed = self.files_of(base)?;
        let (staged, mut edited) = self.staged_files()?;
        edited.extend(
            present.iter().filter(|path| !staged.contains_key(**path)).map(|path| (*path).to_owned()),
        );
        let all_paths = committed.keys().chain(staged.keys());
        let mut changed: BTreeSet<&String> =
            all_paths.filter(|path| committed.get(*path) != staged.get(*path)).collect();

        let mut blobs = Blobs::open(&self.tree.top, &self.deadline)?;
        let mut unstaged = Vec::new();
        for path in &edited {
            let (old, new) = (self.read_blob(&mut blobs, staged.get(path))?, self.in_work_tree(path));
            if !is_same(&old, &new) {
                unstaged.push(ChangedFile { path: path.clone(), old_path: path.clone(), old, new });
                ensure_within_limits(&unstaged)?;
            }
        }
        if !only_staged {
            changed.extend(unstaged.iter().map(|file| &file.path));
        }
        let versions = changed
            .into_iter()
            .map(|path| (path.clone(), committed.get(path).cloned(), staged.get(path).cloned()));
        let mut files = self.read_versions(versions.collect())?;
        if !only_staged {
            for edited in unstaged.drain(..) {
                files
                    .iter_mut()
                    .filter(|file| file.path == edited.path)
                    .for_each(|file| file.new.clone_from(&edited.new));
            }
        }
        let setting =
            |key| inquest_git::run(&self.tree.top, &["config", key], &self.deadline).unwrap_or_default();
        let authors = vec![self.proper_name(setting("user.name").trim(), setting("user.email").trim())];
        Ok(Difference { files, unstaged, authors, ..Difference::default() })
    }

    fn read_versions(&self, versions: Vec<Versions>) -> Result<Vec<ChangedFile>, Error> {
        if versions.len() > MOST_FILES {
            return Err(too_large());
        }
        let mut blobs = Blobs::open(&self.tree.top, &self.deadline)?;
        let mut files = Vec::new();
        for (path, old, new) in versions {
            let (old, new) =
                (self.read_blob(&mut blobs, old.as_ref())?, self.read_blob(&mut blobs, new.as_ref())?);
            files.push(ChangedFile { old_path: path.clone(), path, old, new });
            ensure_within_limits(&files)?;
        }
        Ok(files)
    }

    fn read_blob(&self, blobs: &mut Blobs, hash: Option<&String>) -> Result<Option<Vec<u8>>, Error> {
        let Some(hash) = hash else { return Ok(None) };
        match blobs.bytes(hash) {
            Ok(Some(bytes)) => Ok(Some(bytes)),
            _ if self.deadline.passed() => Err(Error::OutOfTime),
            _ => Err(Error::Git {
                folder: self.tree.top.clone(),
                reason: format!("this clone lacks the file {hash}"),
            }),
        }
    }

    /// A file that is reached through a link counts as missing, since it may be outside the repository.
    fn in_work_tree(&self, path: &str) -> Option<Vec<u8>> {
        let whole = self.tree.top.join(self.tree.whole_path(path));
        dunce::canonicalize(&whole).ok().filter(|real| *real == whole && real.is_file())?;
        Some(read_plain_file(&whole).unwrap_or_default())
    }

    fn of_diff(&self, diff: &str) -> Result<Vec<ChangedFile>, Error> {
        let patches = patch::parse(diff);
        if patches.is_empty() && !diff.trim().is_empty() && !diff.contains("diff --git ") {
            return Err(Error::NoDiff);
        }
        if patches.len() > MOST_FILES {
            return Err(too_large());
        }
        let mut blobs = Blobs::open(&self.tree.top, &self.deadline)?;
        let mut files = Vec::new();
        for patch in &patches {
            match self.patched(patch, &mut blobs) {
                Some(file) => files.push(file),
                None => self.note_gap(format!(
                    "The diff of {} fits no version of it here, so it was left out.",
                    patch.path()
                )),
            }
            ensure_within_limits(&files)?;
        }
        Ok(files)
    }

    /// Tries the version that the patch names, then the work tree's as the new one and as the old, and then HEAD's.
    fn patched(&self, patch: &FilePatch, blobs: &mut Blobs) -> Option<ChangedFile> {
        let own = |path: &str| {
            Some(path.strip_prefix(&self.tree.prefix).unwrap_or(path).to_owned())
                .filter(|path| is_plain_path(path))
        };
        let path = own(patch.path())?;
        let old_path = patch.old_path.as_deref().map_or(Some(path.clone()), own)?;
        let forwards = |old: String| Some((apply(patch, &old, Direction::Forwards)?, old));
        let mut stored = |name: String| blobs.bytes(&name).ok().flatten().map(text::decode);
        let present = |path: &str| self.in_work_tree(path).map(text::decode);

        let named = patch.old_blob.clone().filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let at_head = Some(format!("{}:{}", self.tree.head, self.tree.whole_path(&old_path)))
            .filter(|it| !it.contains('\n'));
        let (new, old) = (patch.old_path.is_none().then(String::new).and_then(forwards))
            .or_else(|| forwards(stored(named?)?))
            .or_else(|| {
                let new = present(&path)?;
                let old = apply(patch, &new, Direction::Backwards)?;
                Some((new, old))
            })
            .or_else(|| forwards(present(&old_path)?))
            .or_else(|| forwards(stored(at_head?)?))?;
        let side = |exists: &Option<String>, text: String| exists.as_ref().map(|_| text.into_bytes());
        Some(ChangedFile { path, old_path, old: side(&patch.old_path, old), new: side(&patch.new_path, new) })
    }
}

fn too_large() -> Error {
    Error::ChangeTooLarge { files: MOST_FILES, megabytes: MOST_BYTES >> 20 }
}

fn ensure_within_limits(files: &[ChangedFile]) -> Result<(), Error> {
    let bytes: usize = files.iter().flat_map(|file| [&file.old, &file.new]).flatten().map(Vec::len).sum();
    if files.len() > MOST_FILES || bytes > MOST_BYTES { Err(too_large()) } else { Ok(()) }
}

/// Git may have turned the line ends on the way to the work tree.
fn is_same(old: &Option<Vec<u8>>, new: &Option<Vec<u8>>) -> bool {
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
