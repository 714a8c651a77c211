//! Computes the vectors that a repository lacks.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use inquest_corpus::{Fault, FaultKind};
use inquest_store::{SharedVectors, Store};
use inquest_vectors::{Embedder, FillOptions, Filled, Keyed, Progress, Shared};
use tokio::runtime::Handle;

use super::open::OpenRepository;
use crate::database::store_error;
use crate::event::{Event, Events};
use crate::settings::Settings;
use crate::threads::cancellable;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Threads {
    /// Leaves the other cores to the questions.
    One,
    All,
}

pub(crate) struct Embedding {
    settings: Arc<Settings>,
    store: Store,
}

impl Embedding {
    pub fn new(settings: Arc<Settings>, store: Store) -> Self {
        Self { settings, store }
    }

    /// Of the hosts on one PostgreSQL, one at a time fills a URL's vectors, and the next copies them.
    pub async fn fill(
        &self,
        opened: OpenRepository,
        folder: PathBuf,
        threads: Threads,
        events: Events,
    ) -> Result<Option<Filled>> {
        let Some(source) = self.settings.embeddings.clone() else { return Ok(None) };
        let is_shared = opened.repository.is_remote && self.store.address().is_postgres();
        let lock = if is_shared { Some(self.lock_among_hosts(&opened).await?) } else { None };
        let store = self.store.clone();
        let graph_threshold = self.settings.graph_threshold;
        let filling = cancellable(move |stop| {
            let embedder =
                Embedder::fetch(&source, &|bytes, total| events(Event::Downloading { bytes, total }), stop)?;
            let embedder = if threads == Threads::One { embedder.on_one_thread() } else { embedder };
            let progress = |progress| match progress {
                Progress::Embedding { done, total } => events(Event::Embedding { done, total }),
                Progress::Linking { vectors } => events(Event::Linking { vectors }),
            };
            let text_of = |key| Some(opened.snapshot.chunk_by_key(key).ok()??.embedding_text());
            let in_database = InDatabase(
                store.shared_vectors(&opened.repository.identity, embedder.id()),
                Handle::current(),
            );
            let shared = is_shared.then_some(&in_database as &dyn Shared);
            let options = FillOptions { graph_threshold, progress: &progress, stop, shared };
            let filled =
                inquest_vectors::fill(&folder, &embedder, &opened.snapshot.keys()?, &text_of, &options)?;
            tracing::debug!(
                repository = opened.name(),
                new = filled.embedded,
                total = filled.total,
                "filled vectors"
            );
            Ok(Some(filled))
        });
        let Some(mut lock) = lock else { return filling.await };
        tokio::select! {
            filled = filling => filled,
            () = lock.lost() => Err(Fault::unavailable("the database went away; try again when it is back").into()),
        }
    }

    async fn lock_among_hosts(&self, opened: &OpenRepository) -> Result<inquest_store::Lock> {
        let name = format!("vectors {}", opened.repository.identity);
        let busy =
            Fault::new(FaultKind::Busy, "another host is computing them; try again when it has finished");
        Ok(self.store.try_lock(&name).await.map_err(store_error)?.ok_or(busy)?)
    }
}

/// The vectors in PostgreSQL, for a thread that may block.
struct InDatabase(SharedVectors, Handle);

impl InDatabase {
    fn wait<T>(
        &self,
        work: impl Future<Output = Result<T, inquest_store::Error>>,
    ) -> Result<T, inquest_vectors::Error> {
        self.1.block_on(work).map_err(|error| inquest_vectors::Error::Sharing(error.to_string()))
    }
}

impl Shared for InDatabase {
    fn get(&self, keys: &[u64]) -> Result<Vec<Keyed>, inquest_vectors::Error> {
        self.wait(self.0.get(keys))
    }

    fn put(&self, vectors: &[Keyed]) -> Result<(), inquest_vectors::Error> {
        self.wait(self.0.put(vectors))
    }

    fn retain(&self, keys: &HashSet<u64>) -> Result<(), inquest_vectors::Error> {
        self.wait(self.0.retain(keys))
    }
}
