//! Fills a repository's vectors, and uses what there is of them in a search.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use inquest_index::Snapshot;
use inquest_store::SharedVectors;
use inquest_vectors::{Embedder, FillOptions, Filled, Keyed, Progress, Shared, Store};
use tokio::runtime::Handle;

use crate::storage::fault;
use crate::{Engine, Event, Events, Fault, Opened, blocking};

/// How many of the nearest chunks are fused into the ranking.
const NEAREST: usize = 200;

/// Content keys with their cosines.
type Nearest = Vec<(u64, f32)>;

/// The vectors of one snapshot, with the model that made them.
pub(crate) struct Vectors {
    store: Store,
    embedder: Arc<Embedder>,
    live: HashSet<u64>,
    pub coverage: f32,
    /// A question is searched for several times over.
    last: Mutex<Option<(String, Nearest)>>,
}

impl Vectors {
    pub fn nearest(&self, text: &str) -> Result<Nearest> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, nearest)) = last.as_ref().filter(|(asked, _)| asked == text) {
            return Ok(nearest.clone());
        }
        let query =
            self.embedder.embed(&[text.to_owned()])?.pop().context("the embedding model returned nothing")?;
        let nearest = self.store.nearest(&query, NEAREST, &self.live)?;
        *last = Some((text.to_owned(), nearest.clone()));
        Ok(nearest)
    }
}

/// The share of a snapshot's chunks that have a vector.
pub(crate) fn coverage(data_dir: &Path, snapshot: &Snapshot) -> f32 {
    match (Store::open(&data_dir.join("vectors")), snapshot.keys()) {
        (Ok(Some(store)), Ok(keys)) => store.coverage(&keys.into_iter().collect()),
        _ => 0.0,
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

impl Engine {
    /// Embeds the chunks that have no vector yet, downloading the model if need be, until `stop`
    /// is set. `None` if vectors are turned off.
    pub async fn fill_vectors(
        &self,
        opened: Arc<Opened>,
        stop: Arc<AtomicBool>,
        events: &Events,
    ) -> Result<Option<Filled>> {
        self.fill(opened, false, stop, events).await
    }

    /// Of the hosts on one PostgreSQL, one at a time fills a URL's vectors, and the next copies them.
    pub(crate) async fn fill(
        &self,
        opened: Arc<Opened>,
        one_thread: bool,
        stop: Arc<AtomicBool>,
        events: &Events,
    ) -> Result<Option<Filled>> {
        let Some(source) = self.settings().embeddings.clone() else { return Ok(None) };
        let (events, graph_threshold) = (events.clone(), self.settings().graph_threshold);
        let (store, repository) = (self.0.store.clone(), &opened.repository);
        let is_shared = repository.is_remote && store.address().is_postgres();
        let mut lock = None;
        if is_shared {
            let busy =
                Fault::Busy("another host is computing them; try again when it has finished".to_owned());
            let name = format!("vectors {}", repository.identity);
            lock = Some(store.try_lock(&name).await.map_err(fault)?.ok_or(busy)?);
        }
        let (running, stopper) = (self.0.jobs.running.token(), stop.clone());
        let filling = blocking(move || {
            let _running = running;
            let embedder =
                Embedder::fetch(&source, &|bytes, total| events(Event::Downloading { bytes, total }))?;
            let embedder = if one_thread { embedder.on_one_thread() } else { embedder };
            let progress = |progress| match progress {
                Progress::Embedding { done, total } => events(Event::Embedding { done, total }),
                Progress::Linking { vectors } => events(Event::Linking { vectors }),
            };
            let text = |key| Some(opened.snapshot.chunk_by_key(key).ok()??.embedding_text());
            let shared = InDatabase(
                store.shared_vectors(&opened.repository.identity, embedder.id()),
                Handle::current(),
            );
            let shared = is_shared.then_some(&shared as &dyn Shared);
            let options = FillOptions { graph_threshold, progress: &progress, stop: &stop, shared };
            let (dir, keys) = (opened.data_dir.join("vectors"), opened.snapshot.keys()?);
            Ok(Some(inquest_vectors::fill(&dir, &embedder, &keys, &text, &options)?))
        });
        let Some(mut lock) = lock else { return filling.await };
        tokio::select! {
            filled = filling => filled,
            () = lock.lost() => {
                stopper.store(true, Ordering::Relaxed);
                Err(Fault::Unavailable("the database went away; try again when it is back".to_owned()).into())
            }
        }
    }

    /// The vectors that exist. It downloads and embeds nothing.
    pub(crate) fn vectors_of(&self, opened: &Opened) -> Result<Option<Vectors>> {
        let Some(source) = &self.settings().embeddings else { return Ok(None) };
        let Some(store) = Store::open(&opened.data_dir.join("vectors"))? else { return Ok(None) };
        // Only a success is kept, since a service may download the model later.
        let embedder = match self.0.embedder.get() {
            Some(loaded) => loaded.clone(),
            None => {
                let missing = "the embedding model is not on this machine; run `inquest index` to get it";
                let found = Embedder::existing(source)?.context(missing)?;
                self.0.embedder.get_or_init(|| Arc::new(found)).clone()
            }
        };
        ensure!(
            embedder.id() == store.model_id(),
            "they are from another embedding model; run `inquest index` to rebuild them"
        );
        let live: HashSet<u64> = opened.snapshot.keys()?.into_iter().collect();
        Ok(Some(Vectors { coverage: store.coverage(&live), store, embedder, live, last: Mutex::default() }))
    }
}
