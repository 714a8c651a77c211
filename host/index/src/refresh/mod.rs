//! Brings an index up to date with its repository, one process at a time.

mod build;
mod compact;
mod plan;

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use inquest_contract::chunking::{Outline, SourceFile};
use plan::Plan;

use crate::files::tracked::ListTracked;
use crate::store::manifest::{Manifest, SkippedFile};
use crate::{Error, Secrets, Snapshot};

const LOCK_FILE: &str = "lock";
const LOCK_POLL: Duration = Duration::from_millis(10);

/// Cuts a file into chunks, as `wit/chunker.wit` describes.
pub trait Chunker {
    fn split(&mut self, file: &SourceFile) -> Result<Outline, String>;
}

pub struct RefreshOptions<'a> {
    /// Called once on each worker thread that has a file to cut, so not at all if none changed.
    pub chunker: &'a (dyn Fn() -> Result<Box<dyn Chunker>, String> + Sync),
    /// An index that was made by another chunker is rebuilt.
    pub chunker_id: &'a str,
    /// Told how many files are done, and how many there are to do.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
    /// Asked only when git's index or the repository's list of files has changed.
    pub tracked: ListTracked<'a>,
    /// How long to wait for another refresh before settling for the last snapshot.
    pub wait: Duration,
}

#[derive(Debug)]
pub struct Refreshed {
    pub snapshot: Snapshot,
    /// How many files this refresh added to the index, read again or took out.
    pub changed: usize,
    /// Whether the snapshot is known to be behind the repository. A note then says why.
    pub stale: bool,
    /// What the user should be told.
    pub notes: Vec<String>,
}

/// Returns a snapshot of the repository at `root` as it is now, keeping its index in `index_dir`.
pub fn refresh(root: &Path, index_dir: &Path, options: &RefreshOptions) -> Result<Refreshed, Error> {
    refresh_with(root, index_dir, options, Secrets::Hide)
}

/// [`refresh`], with a choice about secrets. Changing the choice rebuilds the index.
pub fn refresh_with(
    root: &Path,
    index_dir: &Path,
    options: &RefreshOptions,
    secrets: Secrets,
) -> Result<Refreshed, Error> {
    let root = &fs::read_dir(root)
        .and_then(|_| root.canonicalize())
        .map_err(|reason| Error::Root { path: root.to_owned(), reason })?;
    let index_dir = &fs::create_dir_all(index_dir)
        .and_then(|()| index_dir.canonicalize())
        .map_err(Error::io("create", index_dir))?;
    let job = Job { root, index_dir, options, secrets };

    let mut state = job.examine()?;
    if let Some(snapshot) = state.snapshot.take_if(|_| state.plan.is_current()) {
        if state.plan.restamped {
            // Only saves reading the same files next time, so it is no loss if it cannot be done.
            job.restamp(state.plan, state.published).ok();
        }
        return Ok(Refreshed::unchanged(snapshot));
    }

    // With no snapshot to settle for, there is nothing to do but wait.
    let lock = lock(index_dir, state.snapshot.as_ref().map(|_| options.wait));
    if Manifest::read(index_dir)? != state.published {
        state = job.examine()?;
    }
    if let Some(snapshot) = state.snapshot.take_if(|_| state.plan.is_current()) {
        return Ok(Refreshed::unchanged(snapshot));
    }
    match (lock.and_then(|_held| job.update(&state)), state.snapshot) {
        (Err(why @ (Error::Busy | Error::Io { .. })), Some(snapshot)) => {
            let notes = vec![format!("the latest changes are not included: {why}")];
            Ok(Refreshed { snapshot, changed: 0, stale: true, notes })
        }
        (updated, _) => updated,
    }
}

impl Refreshed {
    fn unchanged(snapshot: Snapshot) -> Refreshed {
        Refreshed { snapshot, changed: 0, stale: false, notes: Vec::new() }
    }
}

struct Job<'a> {
    root: &'a Path,
    index_dir: &'a Path,
    options: &'a RefreshOptions<'a>,
    secrets: Secrets,
}

/// The index and the repository, as seen without a lock.
struct State {
    /// The manifest's bytes before the snapshot was opened, to notice another refresh by.
    published: Option<Vec<u8>>,
    snapshot: Option<Snapshot>,
    plan: Plan,
    /// Why there is no snapshot although there was an index.
    note: Option<String>,
}

impl Job<'_> {
    fn examine(&self) -> Result<State, Error> {
        let published = Manifest::read(self.index_dir)?;
        let rebuilt = |why: &str| (None, Some(format!("the index {why} and has been rebuilt")));
        let (snapshot, note) = match Snapshot::open(self.index_dir) {
            Ok(Some(snapshot)) if snapshot.manifest.secrets != self.secrets => {
                rebuilt("was made with another setting for secrets")
            }
            Ok(Some(snapshot)) if snapshot.manifest.chunker_id != self.options.chunker_id => {
                rebuilt("was made by another chunker")
            }
            Ok(snapshot) => (snapshot, None),
            Err(Error::Damaged(_)) => rebuilt("was damaged"),
            Err(Error::OlderFormat { .. }) => rebuilt("was made by an older version"),
            Err(error) => return Err(error),
        };
        let found = crate::files::walk::walk(self.root, self.index_dir, self.options.tracked)?;
        let plan =
            Plan::new(self.root, self.secrets, snapshot.as_ref().map(|snapshot| &snapshot.manifest), found);
        Ok(State { published, snapshot, plan, note })
    }

    fn restamp(&self, plan: Plan, published: Option<Vec<u8>>) -> Result<(), Error> {
        let _held = lock(self.index_dir, Some(Duration::ZERO))?;
        if Manifest::read(self.index_dir)? == published {
            plan.kept.publish(self.index_dir)?;
        }
        Ok(())
    }

    /// The caller holds the lock.
    fn update(&self, state: &State) -> Result<Refreshed, Error> {
        let earlier = state.snapshot.as_ref();
        let sweep = || match earlier {
            Some(earlier) => earlier.manifest.sweep(self.index_dir),
            // An index that is being rebuilt must outlive a failure too.
            None => {
                let published = state.published.as_deref().unwrap_or_default();
                Manifest::decode(published, self.index_dir).unwrap_or_default().sweep(self.index_dir)
            }
        };
        // What a killed or failed refresh wrote may be what fills the disk.
        sweep();
        let (manifest, changed) = self.build_and_publish(&state.plan, earlier).inspect_err(|_| sweep())?;
        manifest.sweep(self.index_dir);
        let snapshot = Snapshot::load(self.index_dir, manifest, earlier)?;
        Ok(Refreshed { snapshot, changed, stale: false, notes: state.note.iter().cloned().collect() })
    }

    fn build_and_publish(&self, plan: &Plan, earlier: Option<&Snapshot>) -> Result<(Manifest, usize), Error> {
        let manifest = build::build(self, plan, earlier)?;
        if manifest.files.is_empty() {
            return Err(Error::NothingToIndex {
                root: self.root.to_owned(),
                why: why_nothing(self.root, &manifest.skipped),
            });
        }
        manifest.publish(self.index_dir)?;
        let changed = plan::changed_files(earlier.map(|earlier| &earlier.manifest), &manifest);
        Ok((manifest, changed))
    }
}

/// Takes the lock, or gives up after `patience`. The system releases it however its holder ends.
fn lock(index_dir: &Path, patience: Option<Duration>) -> Result<File, Error> {
    let path = index_dir.join(LOCK_FILE);
    let acquire = || {
        let file = File::options().create(true).append(true).open(&path)?;
        let Some(patience) = patience else { return file.lock().map(|()| Some(file)) };
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(file)),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if started.elapsed() >= patience => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_POLL),
            }
        }
    };
    acquire().map_err(Error::io("lock", &path))?.ok_or(Error::Busy)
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
