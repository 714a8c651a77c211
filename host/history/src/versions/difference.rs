//! Finds the files that a change touches, whether or not it is committed.

use std::collections::BTreeSet;

use inquest_commits::patch::{self, FilePatch};
use inquest_commits::versions::{MOST_FILES, ensure_within_limits, is_same, too_large};
use inquest_commits::{BlobId, Blobs, ChangedFile, Difference, Error, text};

use super::applied::{Direction, apply};
use super::listing::{Listing, is_plain_path};
use crate::objects::CatFile;
use crate::reader::Reader;
use crate::work_tree::read_plain_file;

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

impl Reader<'_> {
    /// `present` lists the files of the work tree that git does not ignore.
    pub fn difference(&self, reviewed: &Reviewed, present: &[&str]) -> Result<Difference, Error> {
        let difference = match reviewed {
            Reviewed::Revisions(range) => return self.with_authors(self.committed(range)?),
            Reviewed::Diff(diff) => Difference { files: self.of_diff(diff)?, ..Difference::default() },
            Reviewed::Staged => self.uncommitted(&self.tree.head, true, present)?,
            Reviewed::WorkTree => self.uncommitted(&self.tree.head, false, present)?,
            Reviewed::Since(branch) => {
                let base = self.shared_commit(branch, "HEAD")?;
                Difference { base: Some(base.clone()), ..self.uncommitted(&base, false, present)? }
            }
        };
        Ok(difference.tidied())
    }

    fn with_authors(&self, difference: Difference) -> Result<Difference, Error> {
        let tip = difference.tip.clone().unwrap_or_default();
        let commits = difference.base.as_ref().map_or(tip.clone(), |base| format!("{base}..{tip}"));
        let format = "--format=%x00%an%x00%ae";
        let listed = self.git(&[
            "rev-list",
            "--no-merges",
            "--max-count=1000",
            "--encoding=UTF-8",
            format,
            &commits,
            "--",
        ])?;
        let people = listed.lines().filter_map(|line| line.strip_prefix('\0')?.split_once('\0'));
        Ok(Difference {
            authors: people.map(|(name, email)| self.proper_name(name, email)).collect(),
            ..difference
        })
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

        let mut blobs = Blobs::new(self.objects()?);
        let blob = |listing: &Listing, path: &str| BlobId::parse(listing.get(path)?);
        let mut unstaged = Vec::new();
        for path in &edited {
            let (old, new) = (self.read_blob(&mut blobs, blob(&staged, path))?, self.in_work_tree(path));
            if !is_same(&old, &new) {
                unstaged.push(ChangedFile { path: path.clone(), old_path: path.clone(), old, new });
                ensure_within_limits(&unstaged)?;
            }
        }
        if !only_staged {
            changed.extend(unstaged.iter().map(|file| &file.path));
        }
        let versions =
            changed.into_iter().map(|path| (path.clone(), blob(&committed, path), blob(&staged, path)));
        let mut files = self.read_versions(versions.collect())?;
        if !only_staged {
            for edited in unstaged.drain(..) {
                files
                    .iter_mut()
                    .filter(|file| file.path == edited.path)
                    .for_each(|file| file.new.clone_from(&edited.new));
            }
        }
        let setting = |key| self.git(&["config", key]).unwrap_or_default();
        let authors = vec![self.proper_name(setting("user.name").trim(), setting("user.email").trim())];
        Ok(Difference { files, unstaged, authors, ..Difference::default() })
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
        let mut blobs = self.objects()?;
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
    fn patched(&self, patch: &FilePatch, blobs: &mut CatFile) -> Option<ChangedFile> {
        let own = |path: &str| {
            Some(path.strip_prefix(&self.tree.prefix).unwrap_or(path).to_owned())
                .filter(|path| is_plain_path(path))
        };
        let path = own(patch.path())?;
        let old_path = patch.old_path.as_deref().map_or(Some(path.clone()), own)?;
        let forwards = |old: String| Some((apply(patch, &old, Direction::Forwards)?, old));
        let mut stored = |name: String| blobs.named(&name).ok().flatten().map(text::decode);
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
