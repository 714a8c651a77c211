//! Brings a store up to date with the live keys, saving as it goes.

use std::collections::HashSet;
use std::path::Path;

use tokio_util::sync::CancellationToken;

use crate::store::{Model, Writer};
use crate::{Embedder, Error, Keyed, Shared, sharing};

pub const DEFAULT_GRAPH_THRESHOLD: usize = 20_000;

/// Stores keep this sentence's embedding, so a change to it rebuilds those made by an endpoint.
const SAMPLE: &str = "Where is the configuration file read, and why is it cached?";

pub struct FillOptions<'a> {
    /// This many vectors outside any graph get a graph.
    pub graph_threshold: usize,
    pub progress: &'a dyn Fn(Progress),
    /// Cancel it to make `fill` save what is done and return.
    pub stop: &'a CancellationToken,
    /// Vectors are copied from here if it has them, and to here if they had to be computed.
    pub shared: Option<&'a dyn Shared>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// `done` of the `total` distinct keys are dealt with, earlier runs included.
    Embedding {
        done: usize,
        total: usize,
    },
    Linking {
        vectors: usize,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filled {
    /// The vectors that this run computed.
    pub embedded: usize,
    /// The distinct live keys.
    pub total: usize,
    /// False when `stop` left work for the next run.
    pub complete: bool,
    pub graphs: usize,
    /// The model changed, or the store was damaged.
    pub rebuilt: bool,
}

/// Embeds, in order, those of `keys` that have no vector, and marks the vectors of all other keys as deleted.
///
/// A key for which `text` gives `None` is passed over. An error keeps what was saved before it.
pub fn fill(
    dir: &Path,
    embedder: &Embedder,
    keys: &[u64],
    text: &dyn Fn(u64) -> Option<String>,
    options: &FillOptions,
) -> Result<Filled, Error> {
    let live: HashSet<u64> = keys.iter().copied().collect();
    let mut filled = Filled { total: live.len(), ..Filled::default() };
    let Some(model) = identify(embedder, options.stop)? else { return Ok(filled) };
    let mut writer = Writer::open(dir, model.clone())?;
    if let Some(shared) = options.shared {
        sharing::discard_if_other_model(&model, shared)?;
    }
    writer.set_tombstones(&live);

    let mut seen = writer.keys();
    let missing: Vec<u64> = keys.iter().copied().filter(|&key| seen.insert(key)).collect();
    let mut done = live.len() - missing.len();
    let total = live.len();
    (options.progress)(Progress::Embedding { done, total });
    for batch in missing.chunks(embedder.texts_per_save()) {
        if options.stop.is_cancelled() {
            break;
        }
        let copied = options.shared.map_or(Ok(Vec::new()), |shared| shared.get(batch))?;
        let absent = batch.iter().filter(|&key| copied.iter().all(|(copied, _)| copied != key));
        let (keys, texts): (Vec<_>, Vec<_>) = absent.filter_map(|&key| Some((key, text(key)?))).unzip();
        let vectors = embedder.embed_in_bulk(&texts, options.stop)?;
        let vectors: Vec<Keyed> =
            keys.into_iter().zip(vectors).filter_map(|(key, v)| Some((key, v?))).collect();
        // They are shared before they are saved here, since a later fill shares only what it computes.
        options.shared.map_or(Ok(()), |shared| shared.put(&vectors))?;
        filled.embedded += vectors.len();
        done += batch.len() - texts.len() + vectors.len();
        writer.append(&[copied, vectors].concat())?;
        (options.progress)(Progress::Embedding { done, total });
    }
    if let Some(shared) = options.shared.filter(|_| done == total) {
        sharing::retain(live, shared)?;
    }
    let complete = done == total && compact_and_link(&mut writer, embedder.one_thread, options)?;
    Ok(Filled { complete, graphs: writer.graphs(), rebuilt: writer.discarded, ..filled })
}

/// What tells this model from another. `None` if the work was stopped first.
fn identify(embedder: &Embedder, stop: &CancellationToken) -> Result<Option<Model>, Error> {
    let sample = if embedder.may_change_unannounced() {
        embedder.embed_in_bulk(&[SAMPLE.to_owned()], stop)?.pop().flatten()
    } else {
        Some(Vec::new())
    };
    Ok(sample.map(|sample| Model { id: embedder.id().to_owned(), sample }))
}

/// Graphs cannot grow, so linking waits until every vector is there. False if `stop` cut it short.
fn compact_and_link(writer: &mut Writer, one_thread: bool, options: &FillOptions) -> Result<bool, Error> {
    writer.compact()?;
    let vectors = writer.unlinked();
    if vectors < options.graph_threshold.max(1) {
        return Ok(true);
    }
    (options.progress)(Progress::Linking { vectors });
    let stop = options.stop;
    match one_thread.then(|| rayon::ThreadPoolBuilder::new().num_threads(1).build()) {
        Some(Ok(pool)) => pool.install(|| writer.link(stop)),
        _ => writer.link(stop),
    }
}
