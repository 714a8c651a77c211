//! A persisted instant-distance graph. It holds row numbers, and the vectors stay in the segment's file.

use std::path::Path;
use std::sync::OnceLock;
use std::{io, iter, panic};

use instant_distance::{Builder, Heuristic, Hnsw, Point, Search};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::files::{Kind, MappedFile};
use crate::Error;
use crate::cosine::{self, Coordinate};

/// How many rows a search returns: the 200 that a question uses, and spares for those with tombstones.
const SEARCH_WIDTH: usize = 320;
const LINKING_WIDTH: usize = 100;
/// Looking at the token takes a lock, which would slow every thread down if each distance took it.
const ROWS_PER_STOP_CHECK: usize = 64;

/// The vectors that a graph links, one after another.
#[derive(Clone, Copy)]
pub(super) struct Vectors<'a> {
    pub coordinates: &'a [Coordinate],
    pub dimensions: usize,
}

impl<'a> Vectors<'a> {
    pub fn row(self, row: usize) -> &'a [Coordinate] {
        &self.coordinates[row * self.dimensions..][..self.dimensions]
    }

    fn rows(self) -> usize {
        self.coordinates.len() / self.dimensions
    }
}

pub(super) struct Graph {
    file: MappedFile,
    /// Decoded by the first search; `None` inside if the file is damaged.
    links: OnceLock<Option<Hnsw<Node<'static>>>>,
}

/// instant-distance always measures from the point being inserted or sought, so only that one needs to know
/// where the vectors are, and a stored node is just its row.
#[derive(Clone, Deserialize, Serialize)]
struct Node<'a> {
    row: usize,
    #[serde(skip)]
    origin: Option<Origin<'a>>,
}

#[derive(Clone)]
struct Origin<'a> {
    vector: &'a [Coordinate],
    vectors: Vectors<'a>,
    stop: &'a CancellationToken,
}

struct Stopped;

impl Point for Node<'_> {
    fn distance(&self, other: &Self) -> f32 {
        let Some(origin) = &self.origin else { return f32::INFINITY };
        if other.row.is_multiple_of(ROWS_PER_STOP_CHECK) && origin.stop.is_cancelled() {
            // Linking can take minutes, and instant-distance has no way to stop it. So this unwinds to
            // `Graph::create`, which returns `None`. Unlike `panic!`, it prints nothing.
            panic::resume_unwind(Box::new(Stopped));
        }
        1.0 - cosine::between(origin.vector, origin.vectors.row(other.row))
    }
}

impl Graph {
    pub fn open(dir: &Path, hash: u64) -> Result<Graph, Error> {
        Ok(Graph { file: MappedFile::open(dir, Kind::Graph, hash)?, links: OnceLock::new() })
    }

    /// `None` if `stop` was cancelled before the graph was done.
    pub fn create(dir: &Path, vectors: Vectors, stop: &CancellationToken) -> Result<Option<Graph>, Error> {
        let node = |row| Node { row, origin: Some(Origin { vector: vectors.row(row), vectors, stop }) };
        let builder = Builder::default()
            .seed(0)
            .ef_search(SEARCH_WIDTH)
            .ef_construction(LINKING_WIDTH)
            .select_heuristic(Some(Heuristic { extend_candidates: false, keep_pruned: false }));
        let link = || builder.build_hnsw((0..vectors.rows()).map(node).collect()).0;
        let links = match panic::catch_unwind(panic::AssertUnwindSafe(link)) {
            Ok(links) => links,
            Err(cause) if cause.is::<Stopped>() => return Ok(None),
            Err(cause) => panic::resume_unwind(cause),
        };
        let bytes =
            postcard::to_stdvec(&links).map_err(io::Error::other).map_err(Error::io("write in", dir))?;
        let file = MappedFile::create(dir, Kind::Graph, iter::once(bytes.as_slice()))?;
        Ok(Some(Graph { file, links: OnceLock::new() }))
    }

    pub fn hash(&self) -> u64 {
        self.file.hash
    }

    pub fn is_intact(&self) -> bool {
        self.file.is_intact()
    }

    /// The rows nearest to `query` and their cosines, or `None` if the graph is damaged.
    pub fn search(&self, vectors: Vectors, query: &[Coordinate]) -> Option<Vec<(usize, f32)>> {
        let links: &Hnsw<Node> = self.links.get_or_init(|| self.decode(vectors.rows())).as_ref()?;
        let never = CancellationToken::new();
        let query = Node { row: 0, origin: Some(Origin { vector: query, vectors, stop: &never }) };
        let mut search = Search::default();
        Some(links.search(&query, &mut search).map(|item| (item.point.row, 1.0 - item.distance)).collect())
    }

    fn decode(&self, rows: usize) -> Option<Hnsw<Node<'static>>> {
        // instant-distance follows links unchecked, so a damaged file must not reach it.
        let links: Hnsw<Node> = self.is_intact().then(|| postcard::from_bytes(&self.file.bytes).ok())??;
        let fits = links.iter().all(|(_, node)| node.row < rows);
        fits.then_some(links)
    }
}
