//! The index of one repository, which stays open between searches.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use inquest_search::Error;
use inquest_search::Snapshot;

use crate::files::secrets::Secrets;
use crate::files::stamps::Stamps;
use crate::published::Published;
use crate::refresh::{OtherFiles, Refresh, RefreshOptions, Refreshed, derive, seed};

pub struct Index {
    root: PathBuf,
    secrets: Secrets,
    published: Published,
    last_walk: Mutex<Option<Arc<LastWalk>>>,
}

/// The snapshot that matched the repository when it was last walked, and what would show a change.
struct LastWalk {
    snapshot: Arc<Snapshot>,
    stamps: Stamps,
}

impl Index {
    /// The index, in `index_dir`, of the files under `root`. Nothing is read yet.
    pub fn new(root: PathBuf, index_dir: PathBuf, secrets: Secrets) -> Self {
        Self { root, secrets, published: Published::new(index_dir), last_walk: Mutex::default() }
    }

    /// What was last published, if anything, without a look at the repository.
    pub fn published(&self) -> Result<Option<Arc<Snapshot>>, Error> {
        self.published.snapshot()
    }

    /// The same, if questions may be answered from it: it opens, and shows no secret that is to be hidden.
    pub fn usable(&self) -> Option<Arc<Snapshot>> {
        self.published().ok().flatten().filter(|snapshot| snapshot.respects(self.secrets))
    }

    /// Whether a refresh would derive all of this snapshot again, even if no file has changed.
    pub fn is_outdated(&self, snapshot: &Snapshot, chunker_id: &str) -> bool {
        snapshot.why_outdated(chunker_id, self.secrets).is_some()
    }

    /// Returns a snapshot of the repository as it is now. If trouble that may pass prevents that, it
    /// returns the last usable one, marked as stale.
    pub fn refresh(&self, options: &RefreshOptions) -> Result<Refreshed, Error> {
        let last_walk = self.last_walk().clone();
        if let Some(last) = last_walk.filter(|last| self.is_current(last, options)) {
            return Ok(Refreshed::unchanged(last.snapshot.clone()));
        }
        *self.last_walk() = None;
        let refresh = Refresh::new(&self.root, &self.published, options, self.secrets);
        match refresh.and_then(|refresh| refresh.run()) {
            // The file may be readable next time, although its stamp is the same.
            Ok((refreshed, _)) if refreshed.snapshot.manifest.has_unreadable_file() => Ok(refreshed),
            Ok((refreshed, mut stamps)) => {
                // It may be a link, which can be pointed elsewhere.
                stamps.add(self.root.clone());
                *self.last_walk() = Some(Arc::new(LastWalk { snapshot: refreshed.snapshot.clone(), stamps }));
                Ok(refreshed)
            }
            Err(error) => self.settle_for_last(error, options.chunker_id),
        }
    }

    /// An index of other files, in a folder of its own. What `base`, a snapshot of this one, has of them is shared.
    pub fn derive(
        &self,
        base: &Snapshot,
        files: &OtherFiles,
        index_dir: &Path,
        options: &RefreshOptions,
    ) -> Result<Snapshot, Error> {
        derive(base, &self.published.index_dir, files, index_dir, options, self.secrets)
    }

    /// If nothing is published yet, starts from the index of another copy of the same files.
    pub fn seed_from(&self, other_dir: &Path, options: &RefreshOptions) {
        if self.published().is_ok_and(|snapshot| snapshot.is_none()) {
            // Without it, the first refresh only has more to do.
            seed(&self.published.index_dir, other_dir, options).ok();
        }
    }

    fn last_walk(&self) -> MutexGuard<'_, Option<Arc<LastWalk>>> {
        self.last_walk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_current(&self, last: &LastWalk, options: &RefreshOptions) -> bool {
        !options.retry_failed_files
            && last.snapshot.manifest.pack_ids == *options.pack_ids
            && !self.is_outdated(&last.snapshot, options.chunker_id)
            && self.usable().is_some_and(|published| Arc::ptr_eq(&published, &last.snapshot))
            && last.stamps.are_unchanged()
    }

    fn settle_for_last(&self, error: Error, chunker_id: &str) -> Result<Refreshed, Error> {
        let Some(snapshot) = self.usable() else { return Err(error) };
        let note = match &error {
            Error::Root { path, reason } if self.is_outdated(&snapshot, chunker_id) => format!(
                "{} cannot be read ({reason}), so its index could not be rebuilt; put the folder back, or remove \
                 the repository",
                path.display()
            ),
            Error::Busy | Error::Io { .. } | Error::ChunkerCannotRun(_) => {
                format!("the latest changes are not included: {error}")
            }
            _ => return Err(error),
        };
        Ok(Refreshed { snapshot, changed: 0, stale: true, notes: vec![note] })
    }
}
