//! Brings a repository's text index up to date and pins a snapshot of it.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};
use inquest_history::{History, Permalinks};
use inquest_index::{RefreshOptions, Refreshed, Snapshot, Summary};
use inquest_store::Repository;

use crate::chunkers::Chunkers;
use crate::target::{Target, by_name};
use crate::{Engine, Event, Events, Fault, blocking};

/// How long a question waits for another process's refresh before it uses the last snapshot.
pub(crate) const QUESTION_WAIT: Duration = Duration::from_secs(5);
pub(crate) const INDEX_WAIT: Duration = Duration::from_secs(3_600);
const COMMIT_INDEX_BUDGET: Duration = Duration::from_secs(120);

/// A repository, as one snapshot has it.
pub struct Opened {
    pub repository: Repository,
    /// How many files the refresh added, read again or took out.
    pub changed: usize,
    /// What the user should be told, such as that the snapshot is stale.
    pub notes: Vec<String>,
    pub(crate) data_dir: PathBuf,
    pub(crate) snapshot: Snapshot,
    pub(crate) history: History,
}

impl Opened {
    pub fn summary(&self) -> Summary {
        self.snapshot.summary()
    }

    /// `None` unless its remote is on a forge whose links are known.
    pub fn permalinks(&self) -> Option<Permalinks> {
        self.history.permalinks()
    }

    pub(crate) async fn with_history(self) -> Result<Self> {
        blocking(move || {
            // Questions say so themselves if there is no history, and finish what is left of it.
            self.history.update(COMMIT_INDEX_BUDGET).ok();
            Ok(self)
        })
        .await
    }
}

struct Stopped;

/// What to do when an index cannot be brought up to date.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfStale {
    /// For a question about a folder, after a short wait.
    Settle,
    Fail,
}

impl Engine {
    /// Indexes a repository's text and commits, after fetching it if it is a clone.
    pub async fn index(&self, spec: Option<&str>, name: Option<&str>, events: &Events) -> Result<Opened> {
        let target = self.identify(spec).await?;
        self.ensure_within_reach(&target.repository)?;
        self.0.store.check().await?;
        if let Some(name) = name {
            target.choose_name(Some(name), &self.read_register().await?.repositories)?;
        }
        let lock = self.lock_files(&target.repository).await?;
        let (mut opened, lock) = self.fetch(&target, None, None, lock, events).await?;
        self.register(&target, &mut opened.repository, name).await?;
        drop(lock);
        opened.notes.extend(target.note);
        opened.with_history().await
    }

    /// Makes a repository ready for a question: a folder is brought up to date, and a URL is cloned once.
    pub(crate) async fn open_repository(&self, spec: Option<&str>, events: &Events) -> Result<Opened> {
        let target = self.identify(spec).await?;
        self.ensure_within_reach(&target.repository)?;
        let (mut opened, _lock) = match (target.remote.is_some(), target.registered) {
            (false, _) => (self.open_folder(&target, events).await?, None),
            (true, true) => (self.open_clone(&target, None, events).await?, None),
            (true, false) => {
                let lock = self.lock_files(&target.repository).await?;
                self.fetch(&target, None, None, lock, events)
                    .await
                    .map(|(opened, lock)| (opened, Some(lock)))?
            }
        };
        if !target.registered {
            match self.register(&target, &mut opened.repository, None).await {
                Err(error) if matches!(error.downcast_ref(), Some(Fault::Unavailable(_))) => {
                    opened.notes.push(format!("{} was not registered: {error}", target.repository.location));
                }
                outcome => outcome?,
            }
        }
        opened.notes.extend(target.note);
        Ok(opened)
    }

    /// The same, for a name from the register and nothing else, and within the limits of a service.
    pub(crate) async fn open_registered(&self, name: &str, events: &Events) -> Result<Opened> {
        let target = by_name(self.read_register().await?.named(name)?)?;
        self.ensure_within_reach(&target.repository)?;
        if target.remote.is_some() {
            return self.open_clone(&target, Some(self.limits(self.0.jobs.stopping.clone())), events).await;
        }
        let opened = self.open_folder(&target, events).await.map_err(|error| match error.downcast_ref() {
            Some(inquest_index::Error::Root { .. } | inquest_index::Error::NothingToIndex { .. }) => {
                Fault::Unavailable(format!("{error:#}")).into()
            }
            _ => error,
        })?;
        if opened.changed > 0 {
            self.0.jobs.needs_vectors(name, Duration::ZERO);
        }
        Ok(opened)
    }

    async fn open_folder(&self, target: &Target, events: &Events) -> Result<Opened> {
        let (engine, repository, events) = (self.clone(), target.repository.clone(), events.clone());
        let registered = target.registered.then(|| repository.clone());
        let mut opened =
            blocking(move || engine.read_files(repository, IfStale::Settle, None, &events)).await?;
        opened.repository = registered.unwrap_or(opened.repository);
        Ok(opened)
    }

    /// Indexes the files as they are now. It blocks.
    pub(crate) fn read_files(
        &self,
        mut repository: Repository,
        if_stale: IfStale,
        stop: Option<&AtomicBool>,
        events: &Events,
    ) -> Result<Opened> {
        let chunkers = Chunkers::read(&self.settings().chunkers, &self.settings().config_dir)?;
        let options = RefreshOptions {
            chunker: &|| {
                self.runtime().and_then(|runtime| chunkers.start(runtime)).map_err(|e| e.to_string())
            },
            chunker_id: &chunkers.id,
            progress: &|done, total| {
                if stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                    // A refresh has no other way out. Unlike `panic!`, this prints nothing.
                    panic::resume_unwind(Box::new(Stopped));
                }
                events(Event::Indexing { repository: &repository.name, done, total })
            },
            tracked: &inquest_history::tracked_files,
            wait: if if_stale == IfStale::Settle { QUESTION_WAIT } else { INDEX_WAIT },
        };
        let (root, index) = (self.root(&repository), self.data_dir(&repository).join("index"));
        let refresh = || inquest_index::refresh_with(&root, &index, &options, self.settings().secrets);
        let Refreshed { snapshot, changed, mut notes, stale } =
            match panic::catch_unwind(AssertUnwindSafe(refresh)) {
                Ok(refreshed) => refreshed?,
                Err(cause) if cause.is::<Stopped>() => bail!("indexing was stopped; try again"),
                Err(cause) => panic::resume_unwind(cause),
            };
        if stale && if_stale == IfStale::Fail {
            bail!(notes.join("; "));
        }
        notes.extend(chunkers.notes());
        let Summary { files, chunks, .. } = snapshot.summary();
        (repository.files, repository.chunks) = (files as u64, chunks as u64);
        Ok(Opened { changed, notes, ..self.opened(repository, snapshot) })
    }

    pub(crate) fn opened(&self, repository: Repository, snapshot: Snapshot) -> Opened {
        let data_dir = self.data_dir(&repository);
        let history = History::new(&self.root(&repository), &data_dir.join("history"));
        Opened { repository, changed: 0, notes: Vec::new(), data_dir, snapshot, history }
    }

    /// Where its files are on this host.
    pub(crate) fn root(&self, repository: &Repository) -> PathBuf {
        if repository.is_remote {
            self.data_dir(repository).join("checkout")
        } else {
            PathBuf::from(&repository.location)
        }
    }
}
