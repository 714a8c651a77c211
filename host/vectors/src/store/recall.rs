//! Measures the graph against the exact scan, over the vectors of existing stores.

use std::collections::HashSet;
use std::env;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::Store;
use super::graph::Graph;
use super::segment::{self, Hit, Row, Segment};
use crate::Error;

const MAX_QUERIES: usize = 500;
/// Both searches are asked for as many hits as a question asks for.
const LIMIT: usize = 200;
const TOP: usize = 10;

/// Times are wall times, and those of searches are medians.
pub struct Report {
    pub vectors: usize,
    pub queries: usize,
    pub recall_at_10: f64,
    pub linking: Duration,
    /// The first search through the graph, which also decodes it.
    pub first_walk: Duration,
    pub walk: Duration,
    pub scan: Duration,
}

/// Holds some of the stores' vectors out as queries, and links the rest in a temporary folder.
///
/// `None` unless the stores share a model and have enough vectors to search through a graph.
pub fn measure(stores: &[Store]) -> Result<Option<Report>, Error> {
    let mut rows: Vec<Row> = stores.iter().flat_map(|s| &s.segments).flat_map(Segment::live_rows).collect();
    // Keys are hashes, so this order has nothing to do with the content.
    rows.sort_by_key(|(key, _)| **key);
    rows.dedup_by_key(|(key, _)| **key);
    let (queries, rows) = rows.split_at((rows.len() / 10).min(MAX_QUERIES));
    let one_model = stores.iter().all(|store| store.model_id() == stores[0].model_id());
    if !one_model || rows.len() < LIMIT {
        return Ok(None);
    }
    let dir = tempfile::tempdir().map_err(Error::io("write in", &env::temp_dir()))?;
    let mut segment = Segment::create(dir.path(), rows)?;
    let (graph, linking) = timed(|| Graph::create(dir.path(), segment.vectors(), &CancellationToken::new()));
    segment.graph = graph?;

    let live: HashSet<u64> = segment.keys().collect();
    let mut found = 0;
    let mut walks = Vec::new();
    let mut scans = Vec::new();
    for (_, query) in queries {
        // No fallback to the scan here: a walk that comes up short counts as ten misses.
        let (walked, walk) =
            timed(|| segment::best(segment.walk(query, LIMIT, &live).unwrap_or_default(), LIMIT));
        let (scanned, scan) = timed(|| segment::best(segment.scan(query, &live), LIMIT));
        found += agreeing(&walked, &scanned);
        walks.push(walk);
        scans.push(scan);
    }
    Ok(Some(Report {
        vectors: rows.len(),
        queries: queries.len(),
        recall_at_10: found as f64 / (queries.len() * TOP) as f64,
        linking,
        first_walk: walks[0],
        walk: median(walks),
        scan: median(scans),
    }))
}

fn agreeing(walked: &[Hit], scanned: &[Hit]) -> usize {
    let exact: Vec<_> = scanned.iter().take(TOP).map(|(key, _)| key).collect();
    walked.iter().take(TOP).filter(|(key, _)| exact.contains(&key)).count()
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
