//! Fills a repository's vectors, and uses what there is of them in a search.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use inquest_index::Snapshot;
use inquest_vectors::{Embedder, FillOptions, Filled, Progress, Store};

use crate::{Engine, Event, Events, Opened, blocking};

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

impl Engine {
    /// Embeds the chunks that have no vector yet, downloading the model if need be, until `stop`
    /// is set. `None` if vectors are turned off.
    pub async fn fill_vectors(
        &self,
        opened: Arc<Opened>,
        stop: Arc<AtomicBool>,
        events: &Events,
    ) -> Result<Option<Filled>> {
        let Some(source) = self.settings().embeddings.clone() else { return Ok(None) };
        let (events, graph_threshold) = (events.clone(), self.settings().graph_threshold);
        blocking(move || {
            let embedder =
                Embedder::fetch(&source, &|bytes, total| events(Event::Downloading { bytes, total }))?;
            let progress = |progress| match progress {
                Progress::Embedding { done, total } => events(Event::Embedding { done, total }),
                Progress::Linking { vectors } => events(Event::Linking { vectors }),
            };
            let text = |key| Some(opened.snapshot.chunk_by_key(key).ok()??.embedding_text());
            let options = FillOptions { graph_threshold, progress: &progress, stop: &stop };
            let keys = opened.snapshot.keys()?;
            Ok(Some(inquest_vectors::fill(
                &opened.data_dir.join("vectors"),
                &embedder,
                &keys,
                &text,
                &options,
            )?))
        })
        .await
    }

    /// The vectors that exist. It downloads and embeds nothing.
    pub(crate) fn vectors_of(&self, opened: &Opened) -> Result<Option<Vectors>> {
        let Some(source) = &self.settings().embeddings else { return Ok(None) };
        let Some(store) = Store::open(&opened.data_dir.join("vectors"))? else { return Ok(None) };
        let load =
            || Embedder::existing(source).map(|found| found.map(Arc::new)).map_err(|error| error.to_string());
        let embedder = self.0.embedder.get_or_init(load).clone().map_err(|reason| anyhow!(reason))?;
        let embedder =
            embedder.context("the embedding model is not on this machine; run `inquest index` to get it")?;
        ensure!(
            embedder.id() == store.model_id(),
            "they are from another embedding model; run `inquest index` to rebuild them"
        );
        let live: HashSet<u64> = opened.snapshot.keys()?.into_iter().collect();
        Ok(Some(Vectors { coverage: store.coverage(&live), store, embedder, live, last: Mutex::default() }))
    }
}
