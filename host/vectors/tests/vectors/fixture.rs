//! A stand-in endpoint with a deterministic embedding, and a store that is filled from it.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use inquest_stand_in::{Received, Reply, Server};
use inquest_vectors::{Embedder, Error, FillOptions, Filled, ModelSource, Progress, Store, fill};
use serde_json::json;
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;
use xxhash_rust::xxh3::xxh3_64;

/// Not a multiple of any SIMD width.
const DIMENSIONS: usize = 19;
pub const KEY: &str = "sk-stand-in-0123456789";
pub const NO_GRAPH: usize = usize::MAX;

pub fn fake_embedding(text: &str, weights: u64) -> Vec<f32> {
    let coordinate = |axis| (xxh3_64(format!("{weights} {axis} {text}").as_bytes()) % 2001) as f32 - 1000.0;
    (0..DIMENSIONS).map(coordinate).collect()
}

pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

pub fn inputs(request: &Received) -> Vec<String> {
    serde_json::from_value(request.json()["input"].take()).unwrap()
}

/// Lists the vectors last to first, as the protocol allows.
pub fn embeddings(request: &Received, weights: u64) -> Reply {
    let item =
        |(index, text): (usize, &String)| json!({"index": index, "embedding": fake_embedding(text, weights)});
    Reply::json(200, json!({"data": inputs(request).iter().enumerate().rev().map(item).collect::<Vec<_>>()}))
}

pub fn embedder_at(server: &Server, model: &str) -> Embedder {
    let (base_url, api_key) = (format!("{}/v1/", server.url()), Some(KEY.to_owned()));
    Embedder::fetch(
        &ModelSource::Endpoint { base_url, model: model.into(), api_key, prefixes: Default::default() },
        &|_, _| {},
        &Default::default(),
    )
    .unwrap()
}

pub fn text(key: u64) -> String {
    format!("chunk {key}")
}

pub fn live(keys: Range<u64>) -> HashSet<u64> {
    keys.collect()
}

/// The right answer, worked out with no store.
pub fn truly_nearest(query: &[f32], limit: usize, keys: Range<u64>) -> Vec<u64> {
    let mut hits: Vec<_> = keys.map(|key| (key, cosine(query, &fake_embedding(&text(key), 0)))).collect();
    hits.sort_by(|a, b| b.1.total_cmp(&a.1));
    hits.into_iter().take(limit).map(|(key, _)| key).collect()
}

pub fn nearest(store: &Store, query: &[f32], limit: usize, keys: Range<u64>) -> Vec<u64> {
    store.nearest(query, limit, &live(keys)).unwrap().into_iter().map(|(key, _)| key).collect()
}

pub fn assert_exact(store: &Store, keys: Range<u64>) {
    let query = fake_embedding("a question", 0);
    assert_eq!(nearest(store, &query, 10, keys.clone()), truly_nearest(&query, 10, keys));
}

pub struct Fixture {
    pub server: Server,
    pub embedder: Embedder,
    /// Changing it puts another model behind the same name.
    pub weights: Arc<AtomicU64>,
    /// The token of the latest fill.
    stop: Mutex<CancellationToken>,
    dir: TempDir,
}

impl Fixture {
    pub fn new() -> Fixture {
        let weights = Arc::new(AtomicU64::new(0));
        let served = weights.clone();
        let server = Server::start(move |request| embeddings(request, served.load(Ordering::Relaxed)));
        Fixture { weights, ..Fixture::with_server(server) }
    }

    pub fn with_server(server: Server) -> Fixture {
        let (embedder, dir) = (embedder_at(&server, "small"), TempDir::new().unwrap());
        Fixture { server, embedder, weights: Arc::default(), stop: Mutex::default(), dir }
    }

    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    pub fn fill(&self, keys: Range<u64>, graph_threshold: usize) -> Filled {
        self.fill_watching(keys, graph_threshold, &|_| {}).unwrap()
    }

    pub fn fill_watching(
        &self,
        keys: Range<u64>,
        graph_threshold: usize,
        progress: &dyn Fn(Progress),
    ) -> Result<Filled, Error> {
        let stop = CancellationToken::new();
        *self.stop.lock().unwrap() = stop.clone();
        let options = FillOptions { graph_threshold, progress, stop: &stop, shared: None };
        fill(self.dir(), &self.embedder, &keys.collect::<Vec<_>>(), &|key| Some(text(key)), &options)
    }

    pub fn cancel_fill(&self) {
        self.stop.lock().unwrap().cancel();
    }

    pub fn store(&self) -> Store {
        Store::open(self.dir()).unwrap().unwrap()
    }

    /// The largest first.
    pub fn files(&self, extension: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.dir()).unwrap().map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> = paths.filter(|path| path.extension().unwrap() == extension).collect();
        paths.sort_by_key(|path| std::cmp::Reverse(path.metadata().unwrap().len()));
        paths
    }
}
