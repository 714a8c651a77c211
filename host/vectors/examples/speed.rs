//! Times the default model: on one question from a cold start, or on filling a store with texts.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use inquest_vectors::{DEFAULT_GRAPH_THRESHOLD, Embedder, FillOptions, ModelSource, fill};
use tokio_util::sync::CancellationToken;

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [question] => embed_question(question),
        [texts, store] => fill_store(Path::new(texts), Path::new(store)),
        _ => {
            Err("usage: speed QUESTION | speed TEXTS.json STORE  (TEXTS.json is an array of strings)".into())
        }
    }
}

fn embed_question(question: &str) -> Result<(), Box<dyn Error>> {
    let start = Instant::now();
    let embedder = Embedder::existing(&ModelSource::Hub)?.ok_or("fill a store first, to get the model")?;
    println!("identified after {:.1?}", start.elapsed());
    embedder.embed(&[question.to_owned()])?;
    println!("embedded after {:.1?}", start.elapsed());
    Ok(())
}

fn fill_store(texts: &Path, store: &Path) -> Result<(), Box<dyn Error>> {
    let texts: Vec<String> = serde_json::from_slice(&std::fs::read(texts)?)?;
    let embedder = Embedder::fetch(&ModelSource::Hub, &|_, _| {}, &Default::default())?;
    let keys: Vec<u64> = (0..texts.len() as u64).collect();
    let stop = CancellationToken::new();
    let options = FillOptions {
        graph_threshold: DEFAULT_GRAPH_THRESHOLD,
        progress: &|_| {},
        stop: &stop,
        shared: None,
    };
    let start = Instant::now();
    let filled = fill(store, &embedder, &keys, &|key| texts.get(key as usize).cloned(), &options)?;
    println!("embedded {} texts in {:.1?}", filled.embedded, start.elapsed());
    Ok(())
}
