//! All that is open for one repository: its index, history, vectors, freshness and locks.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use inquest_git::{Limits, Tracked};
use inquest_history::History;
use inquest_index::{Index, RefreshOptions, Refreshed, Secrets, Snapshot, TrackedFiles};
use inquest_store::{FileLock, Repository};
use tokio_util::sync::CancellationToken;

use super::chunkers::ChunkerSource;
use super::files::Files;
use super::freshness::Freshness;
use super::open::OpenRepository;
use super::target::Target;
use super::vectors::{EmbeddingModel, OpenVectors, without_vectors};
use crate::event::{Event, Events};
use crate::threads::{blocking, cancellable};

/// How long a question waits for a newer snapshot, when there is an earlier one that it can use.
pub(crate) const QUESTION_WAIT: Duration = Duration::from_secs(5);
pub(crate) const INDEX_WAIT: Duration = Duration::from_secs(3_600);
const COMMIT_INDEX_BUDGET: Duration = Duration::from_secs(120);

/// What a refresh is for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// It settles for a stale snapshot after a short wait.
    Question,
    /// It fails unless the index is up to date.
    Indexing,
}

/// What this host has on disk for a repository, without a look at its files.
pub(crate) struct Stored {
    /// For a clone, under the commit that the index is of, if that is known.
    pub opened: OpenRepository,
    /// Whether the index has to be derived again, as after a change of chunker.
    pub is_outdated: bool,
}

pub(crate) struct Handle {
    pub files: Files,
    pub index: Index,
    pub freshness: Arc<Freshness>,
    /// When and why a fetch for a question last failed.
    pub failed_fetch: Mutex<Option<(Instant, String)>>,
    /// Cancelled when the repository is removed, which ends the background work on it.
    pub removed: CancellationToken,
    history: Arc<History>,
    vectors: OpenVectors,
    chunkers: ChunkerSource,
}

impl Handle {
    pub fn new(files: Files, secrets: Secrets, chunkers: ChunkerSource, model: Arc<EmbeddingModel>) -> Self {
        let mut history = History::new(&files.root, &files.history_dir());
        if let Some(other) = files.to_start_from(Files::history_dir) {
            history = history.seeded_from(&other.history_dir());
        }
        Self {
            index: Index::new(files.root.clone(), files.index_dir(), secrets),
            freshness: Arc::new(Freshness::new()),
            failed_fetch: Mutex::default(),
            removed: CancellationToken::new(),
            history: Arc::new(history),
            vectors: OpenVectors::new(files.vectors_dir(), model),
            chunkers,
            files,
        }
    }

    /// Brings a folder's index up to date for a question. The result may be stale, and then says so.
    pub async fn refresh(self: Arc<Self>, repository: Repository, events: Events) -> Result<OpenRepository> {
        cancellable(move |cancellation| self.read_files(repository, Purpose::Question, cancellation, &events))
            .await
    }

    /// Indexes a folder, or fetches and indexes a clone's `commit` or else its latest. The lock comes back once
    /// all work on the files has ended, and stays with that work if this future is dropped.
    pub async fn fetch_and_index(
        self: Arc<Self>,
        target: Target,
        commit: Option<String>,
        limits: Option<Limits>,
        lock: FileLock,
        events: Events,
    ) -> Result<(OpenRepository, FileLock)> {
        cancellable(move |cancellation| {
            let Target { mut repository, remote, .. } = target;
            if let Some(remote) = remote {
                tracing::debug!(repository = repository.name, "fetching");
                let progress = |line: &str| events(Event::Cloning(line));
                let fetched = remote.sync(
                    &self.files.root,
                    commit.as_deref(),
                    limits.as_ref(),
                    &progress,
                    cancellation,
                )?;
                // The old index must not pass for that of the new commit.
                if self.files.indexed_commit().is_some_and(|indexed| indexed != fetched) {
                    self.files.set_indexed_commit("")?;
                }
                repository.commit = Some(fetched);
            }
            let opened = self.read_files(repository, Purpose::Indexing, cancellation, &events)?;
            if let Some(commit) = &opened.repository.commit {
                self.files.set_indexed_commit(commit)?;
            }
            Ok((opened, lock))
        })
        .await
    }

    /// Reads the commits into the history's own index.
    pub async fn index_history(&self) -> Result<()> {
        let history = self.history.clone();
        // A question says so itself if there is no history, and finishes what is left of it.
        cancellable(move |cancellation| {
            history.update(COMMIT_INDEX_BUDGET, cancellation).ok();
            Ok(())
        })
        .await
    }

    /// `None` if there is no index that can answer. It takes no lock and runs no git.
    pub async fn stored(self: Arc<Self>, mut repository: Repository) -> Result<Option<Stored>> {
        blocking(move || {
            let commit_before = self.files.indexed_commit();
            let Some(snapshot) = self.index.usable() else { return Ok(None) };
            let is_settled = commit_before == self.files.indexed_commit();
            repository.commit = commit_before.filter(|commit| is_settled && !commit.is_empty());
            let is_outdated = self.index.is_outdated(&snapshot, &self.chunkers.read()?.id);
            Ok(Some(Stored { opened: self.open(repository, snapshot), is_outdated }))
        })
        .await
    }

    fn read_files(
        &self,
        mut repository: Repository,
        purpose: Purpose,
        cancellation: &CancellationToken,
        events: &Events,
    ) -> Result<OpenRepository> {
        let chunkers = self.chunkers.read()?;
        let options = RefreshOptions {
            chunker: &|| chunkers.start().map_err(|error| error.to_string()),
            chunker_id: &chunkers.id,
            pack_ids: &chunkers.pack_ids,
            retry_failed_files: purpose == Purpose::Indexing,
            progress: &|done, total| events(Event::Indexing { repository: &repository.name, done, total }),
            is_cancelled: &|| cancellation.is_cancelled(),
            tracked: &|folder| {
                let Tracked { checked_out, left_out } =
                    inquest_git::tracked_files(folder, cancellation).ok()??;
                Some(TrackedFiles { checked_out, left_out })
            },
            wait: if purpose == Purpose::Question { QUESTION_WAIT } else { INDEX_WAIT },
        };
        if let Some(other) = self.files.to_start_from(Files::index_dir) {
            self.index.seed_from(&other.index_dir(), &options);
            if let Some(other) = self.files.to_start_from(Files::vectors_dir) {
                // Without them, the first `inquest index` only has more to do.
                inquest_vectors::seed(&self.files.vectors_dir(), &other.vectors_dir()).ok();
            }
        }
        let Refreshed { snapshot, changed, notes, stale } = self.index.refresh(&options)?;
        if stale && purpose == Purpose::Indexing {
            bail!(notes.join("; "));
        }
        repository.files = snapshot.file_count() as u64;
        repository.chunks = snapshot.chunk_count() as u64;
        let opened = self.open(repository, snapshot);
        let notes = [notes, chunkers.notes(), opened.notes.clone()].concat();
        Ok(OpenRepository { changed, is_stale: stale, notes, ..opened })
    }

    fn open(&self, repository: Repository, snapshot: Arc<Snapshot>) -> OpenRepository {
        // Vectors never block a question: trouble with them is only noted.
        let vectors = self.vectors.of(&snapshot);
        OpenRepository {
            repository,
            changed: 0,
            is_stale: false,
            notes: vectors
                .as_ref()
                .err()
                .map(without_vectors)
                .into_iter()
                .chain(snapshot.sparse_checkout_note())
                .collect(),
            root: self.files.root.clone(),
            snapshot,
            history: self.history.clone(),
            vectors: vectors.unwrap_or_default(),
            chunkers: self.chunkers.clone(),
        }
    }
}
