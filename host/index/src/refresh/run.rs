//! One refresh: compares the index with the repository, and publishes what has changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use inquest_search::Error;
use inquest_search::Snapshot;
use inquest_search::store::manifest::{Manifest, SkippedFile};

use super::build::Builder;
use super::lock;
use super::options::RefreshOptions;
use super::plan::{self, Plan};
use crate::files;
use crate::files::secrets::Secrets;
use crate::files::stamps::{self, Stamps};
use crate::files::walk::walk;
use crate::published::Published;
use crate::store::folder;

#[derive(Debug)]
pub struct Refreshed {
    pub snapshot: Arc<Snapshot>,
    /// How many files this refresh added to the index, read again or took out.
    pub changed: usize,
    /// Whether the snapshot may be behind the repository. A note then says why.
    pub stale: bool,
    /// What the user should be told.
    pub notes: Vec<String>,
}

impl Refreshed {
    pub(crate) fn unchanged(snapshot: Arc<Snapshot>) -> Refreshed {
        Refreshed { snapshot, changed: 0, stale: false, notes: Vec::new() }
    }
}

pub(crate) struct Refresh<'a> {
    /// Both with their links resolved.
    root: PathBuf,
    index_dir: PathBuf,
    published: &'a Published,
    options: &'a RefreshOptions<'a>,
    secrets: Secrets,
}

/// The index and the repository, as seen without a lock.
struct Comparison {
    /// The manifest's bytes before the snapshot was opened, to notice another refresh by.
    manifest_bytes: Option<Vec<u8>>,
    /// What the refresh builds on.
    base: Option<Arc<Snapshot>>,
    /// Why there is no base although there is an index, as in "the index was damaged".
    why_rebuilt: Option<&'static str>,
    /// Whether there is a snapshot to answer from if the refresh cannot be done.
    has_fallback: bool,
    plan: Plan,
    stamps: Stamps,
}

impl Comparison {
    fn current_snapshot(&self) -> Option<Arc<Snapshot>> {
        self.base.clone().filter(|_| self.plan.is_current())
    }
}

impl<'a> Refresh<'a> {
    pub fn new(
        root: &Path,
        published: &'a Published,
        options: &'a RefreshOptions<'a>,
        secrets: Secrets,
    ) -> Result<Self, Error> {
        let root = fs::read_dir(root)
            .and_then(|_| dunce::canonicalize(root))
            .map_err(|reason| Error::Root { path: root.to_owned(), reason })?;
        let index_dir = fs::create_dir_all(&published.index_dir)
            .and_then(|()| dunce::canonicalize(&published.index_dir))
            .map_err(Error::io("create", &published.index_dir))?;
        Ok(Self { root, index_dir, published, options, secrets })
    }

    /// Also returns the stamps that will show when the result is out of date.
    pub fn run(&self) -> Result<(Refreshed, Stamps), Error> {
        let comparison = self.compare()?;
        let (refreshed, stamps) = match comparison.current_snapshot() {
            Some(snapshot) => {
                if comparison.plan.restamped {
                    // It only saves reading the same files next time, so it is no loss if it cannot be done.
                    self.restamp(&comparison).ok();
                }
                (Refreshed::unchanged(snapshot), comparison.stamps)
            }
            None => self.update_under_lock(comparison)?,
        };
        for SkippedFile { path, reason, .. } in &refreshed.snapshot.manifest.skipped {
            tracing::debug!(path, reason = reason.without_quotation(), "skipped");
        }
        Ok((refreshed, stamps))
    }

    fn compare(&self) -> Result<Comparison, Error> {
        let manifest_bytes = folder::read_manifest(&self.index_dir)?;
        let (snapshot, why_rebuilt) = match self.published.snapshot() {
            Ok(None) => (None, None),
            Ok(Some(snapshot)) => {
                let why = snapshot.why_outdated(self.options.chunker_id, self.secrets);
                (Some(snapshot), why)
            }
            Err(Error::Damaged(_)) => (None, Some("was damaged")),
            Err(Error::OlderFormat { .. }) => (None, Some("was made by an older version")),
            Err(error) => return Err(error),
        };
        let has_fallback = snapshot.as_ref().is_some_and(|snapshot| snapshot.respects(self.secrets));
        let base = snapshot.filter(|_| why_rebuilt.is_none());

        let started = stamps::now();
        let listing = walk(&self.root, &self.index_dir, self.options.tracked)?;
        // Git's list of tracked files is missing if git was stopped.
        self.options.ensure_not_cancelled()?;
        let stamps = Stamps::of_walk(&self.root, &listing, started);
        let found = listing.found.len();
        let earlier = base.as_ref().map(|snapshot| &snapshot.manifest);
        let plan = Plan::new(&self.root, self.secrets, earlier, listing.found, self.options);
        tracing::debug!(folder = ?self.root, found, to_read = plan.to_read.len(), why_rebuilt, "walked");
        Ok(Comparison { manifest_bytes, base, why_rebuilt, has_fallback, plan, stamps })
    }

    fn restamp(&self, comparison: &Comparison) -> Result<(), Error> {
        let _lock = lock::take(&self.index_dir, Duration::ZERO, self.options)?;
        if folder::read_manifest(&self.index_dir)? == comparison.manifest_bytes {
            folder::publish(&comparison.plan.kept, &self.index_dir)?;
        }
        Ok(())
    }

    fn update_under_lock(&self, mut comparison: Comparison) -> Result<(Refreshed, Stamps), Error> {
        // With no snapshot to settle for, there is nothing to do but wait.
        let patience = if comparison.has_fallback { self.options.wait } else { Duration::MAX };
        let lock = lock::take(&self.index_dir, patience, self.options);
        if folder::read_manifest(&self.index_dir)? != comparison.manifest_bytes {
            comparison = self.compare()?;
        }
        if let Some(snapshot) = comparison.current_snapshot() {
            return Ok((Refreshed::unchanged(snapshot), comparison.stamps));
        }
        let _lock = lock?;
        Ok((self.update(&comparison)?, comparison.stamps))
    }

    /// The caller holds the lock.
    fn update(&self, comparison: &Comparison) -> Result<Refreshed, Error> {
        let base = comparison.base.as_deref();
        // What a killed or failed refresh wrote may be what fills the disk.
        self.delete_unpublished(comparison);
        let manifest = self.build_and_publish(&comparison.plan, base);
        let manifest = manifest.inspect_err(|_| self.delete_unpublished(comparison))?;
        folder::sweep(&manifest, &self.index_dir);
        let changed = plan::changed_files(base.map(|base| &base.manifest), &manifest);
        tracing::debug!(folder = ?self.root, changed, "published the index");
        let snapshot = Arc::new(folder::load(&self.index_dir, manifest, base)?);
        let note = comparison.why_rebuilt.map(|why| format!("the index {why} and has been rebuilt"));
        Ok(Refreshed { snapshot, changed, stale: false, notes: Vec::from_iter(note) })
    }

    /// An index that is being derived again keeps its segments until the new one is published.
    fn delete_unpublished(&self, comparison: &Comparison) {
        if let Some(base) = &comparison.base {
            return folder::sweep(&base.manifest, &self.index_dir);
        }
        let bytes = comparison.manifest_bytes.as_deref().unwrap_or_default();
        folder::sweep(&Manifest::decode(bytes, &self.index_dir).unwrap_or_default(), &self.index_dir);
    }

    fn build_and_publish(&self, plan: &Plan, base: Option<&Snapshot>) -> Result<Manifest, Error> {
        let builder = Builder {
            read: &|path| files::read(&self.root, path),
            index_dir: &self.index_dir,
            options: self.options,
            secrets: self.secrets,
        };
        let manifest = builder.build(plan, base)?;
        if manifest.files.is_empty() {
            let why = why_nothing(&self.root, &manifest.skipped);
            return Err(Error::NothingToIndex { root: self.root.clone(), why });
        }
        folder::publish(&manifest, &self.index_dir)?;
        Ok(manifest)
    }
}

fn why_nothing(root: &Path, skipped: &[SkippedFile]) -> String {
    if skipped.is_empty() && root.join(".gitignore").exists() {
        return "its .gitignore leaves out every file, with a rule such as `/*` that you can take out"
            .to_owned();
    }
    if skipped.is_empty() {
        return "it has no files, or git ignores them all".to_owned();
    }
    let examples: Vec<String> =
        skipped.iter().take(3).map(|file| format!("{}: {}", file.path, file.reason)).collect();
    let more = if skipped.len() > 3 { format!("; and {} more", skipped.len() - 3) } else { String::new() };
    format!("every file was skipped ({}{more})", examples.join("; "))
}
