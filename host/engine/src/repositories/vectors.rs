//! Uses what there is of a repository's vectors in a search. It downloads nothing, and embeds no chunk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use anyhow::{Context, Result, ensure};
use inquest_index::Snapshot;
use inquest_vectors::{Embedder, ModelSource, Store};

use crate::threads::locked;

/// How many of the nearest chunks are fused into the ranking.
const NEAREST: usize = 200;

/// Content keys with their cosines.
type Nearest = Vec<(u64, f32)>;

/// The model that embeds questions, which all repositories share.
pub(crate) struct EmbeddingModel {
    /// `None` when vectors are turned off.
    source: Option<ModelSource>,
    loaded: OnceLock<Arc<Embedder>>,
}

impl EmbeddingModel {
    pub fn new(source: Option<ModelSource>) -> Self {
        Self { source, loaded: OnceLock::new() }
    }

    /// Only a success is kept, since a service may download the model later.
    fn load(&self, source: &ModelSource) -> Result<Arc<Embedder>> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded.clone());
        }
        let missing = "the embedding model is not on this machine; run `inquest index` to get it";
        let found = Embedder::existing(source)?.context(missing)?;
        Ok(self.loaded.get_or_init(|| Arc::new(found)).clone())
    }
}

/// Keeps one repository's vectors open until they or its snapshot change.
pub(crate) struct OpenVectors {
    folder: PathBuf,
    model: Arc<EmbeddingModel>,
    open: Mutex<Option<Arc<Vectors>>>,
}

impl OpenVectors {
    pub fn new(folder: PathBuf, model: Arc<EmbeddingModel>) -> Self {
        Self { folder, model, open: Mutex::default() }
    }

    pub fn of(&self, snapshot: &Arc<Snapshot>) -> Result<Option<Arc<Vectors>>> {
        let Some(source) = &self.model.source else { return Ok(None) };
        let mut open = locked(&self.open);
        if let Some(vectors) = &*open
            && vectors.snapshot.ptr_eq(&Arc::downgrade(snapshot))
            && vectors.store.is_current(&self.folder)
        {
            return Ok(open.clone());
        }
        *open = None;
        let Some(store) = Store::open(&self.folder)? else { return Ok(None) };
        let embedder = self.model.load(source)?;
        ensure!(
            embedder.id() == store.model_id(),
            "they are from another embedding model; run `inquest index` to rebuild them"
        );
        let live: HashSet<u64> = snapshot.keys()?.into_iter().collect();
        *open = Some(Arc::new(Vectors {
            coverage: store.coverage(&live),
            snapshot: Arc::downgrade(snapshot),
            last_search: Mutex::default(),
            store: Arc::new(store),
            embedder,
            live,
        }));
        Ok(open.clone())
    }
}

/// The vectors of one snapshot, with the model that made them.
pub(crate) struct Vectors {
    pub coverage: f32,
    snapshot: Weak<Snapshot>,
    store: Arc<Store>,
    embedder: Arc<Embedder>,
    /// The keys of the snapshot's chunks.
    live: HashSet<u64>,
    /// A question is searched for several times over.
    last_search: Mutex<Option<(String, Nearest)>>,
}

impl Vectors {
    /// The same vectors, for those chunks of another snapshot that have one.
    pub fn for_other(&self, snapshot: &Arc<Snapshot>) -> Result<Vectors> {
        let live: HashSet<u64> = snapshot.keys()?.into_iter().collect();
        Ok(Vectors {
            coverage: self.store.coverage(&live),
            snapshot: Arc::downgrade(snapshot),
            store: self.store.clone(),
            embedder: self.embedder.clone(),
            last_search: Mutex::default(),
            live,
        })
    }

    pub fn nearest(&self, text: &str) -> Result<Nearest> {
        if let Some((searched, nearest)) = &*locked(&self.last_search)
            && searched == text
        {
            return Ok(nearest.clone());
        }
        let query =
            self.embedder.embed(&[text.to_owned()])?.pop().context("the embedding model returned nothing")?;
        let nearest = self.store.nearest(&query, NEAREST, &self.live)?;
        *locked(&self.last_search) = Some((text.to_owned(), nearest.clone()));
        Ok(nearest)
    }
}

/// The share of a snapshot's chunks that have a vector.
pub(crate) fn coverage(folder: &Path, snapshot: &Snapshot) -> f32 {
    match (Store::open(folder), snapshot.keys()) {
        (Ok(Some(store)), Ok(keys)) => store.coverage(&keys.into_iter().collect()),
        _ => 0.0,
    }
}

/// The note that a search gets when vectors fail.
pub(crate) fn without_vectors(error: &anyhow::Error) -> String {
    format!("vectors were not used: {error:#}")
}
