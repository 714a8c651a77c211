//! Reads a store of vectors: write-once segments, listed by a manifest.

mod files;
mod graph;
mod manifest;
pub mod recall;
mod segment;
mod writer;

use std::collections::HashSet;
use std::path::Path;

use self::graph::Graph;
use self::manifest::Manifest;
pub(crate) use self::manifest::Model;
use self::segment::Segment;
pub use self::writer::seed;
pub(crate) use self::writer::{Writer, same_model};
use crate::{Error, cosine};

/// The vectors as they were when it was opened, whatever a writer does afterwards.
pub struct Store {
    manifest: Manifest,
    /// Never empty.
    segments: Vec<Segment>,
}

impl Store {
    /// `None` when there are no vectors. Takes no lock and reads no vector.
    pub fn open(dir: &Path) -> Result<Option<Store>, Error> {
        let mut latest = Manifest::read(dir)?;
        while let Some(manifest) = latest.filter(|manifest| !manifest.segments.is_empty()) {
            let error = match Store::pin(dir, &manifest) {
                Ok(store) => return Ok(Some(store)),
                Err(error) => error,
            };
            // A writer may have merged a segment away since the manifest was read.
            latest = Manifest::read(dir)?;
            if latest.as_ref() == Some(&manifest) {
                return Err(error);
            }
        }
        Ok(None)
    }

    fn pin(dir: &Path, manifest: &Manifest) -> Result<Store, Error> {
        let mut segments = Vec::new();
        for entry in &manifest.segments {
            let mut segment = Segment::open(dir, entry)?;
            // Without its graph a segment is scanned.
            segment.graph = entry.graph.and_then(|hash| Graph::open(dir, hash).ok());
            segments.push(segment);
        }
        Ok(Store { manifest: manifest.clone(), segments })
    }

    /// Whether opening `dir` again would give the same vectors.
    pub fn is_current(&self, dir: &Path) -> bool {
        Manifest::read(dir).is_ok_and(|latest| latest.as_ref() == Some(&self.manifest))
    }

    /// The `Embedder::id` of the model that made the vectors.
    pub fn model_id(&self) -> &str {
        &self.manifest.model.id
    }

    /// The number of vectors that have no tombstone.
    pub fn len(&self) -> usize {
        self.segments.iter().map(Segment::live_count).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of segments that are searched through a graph.
    pub fn graphs(&self) -> usize {
        self.segments.iter().filter(|segment| segment.graph.is_some()).count()
    }

    /// The share of `live` that has a vector, from 0 to 1. It is 1 when nothing is live.
    pub fn coverage(&self, live: &HashSet<u64>) -> f32 {
        let covered = self.segments.iter().flat_map(Segment::keys).filter(|key| live.contains(key)).count();
        if covered >= live.len() { 1.0 } else { covered as f32 / live.len() as f32 }
    }

    /// The keys nearest to `query` and their cosines, best first.
    ///
    /// `live` alone decides which keys count, since it is newer than the tombstones: a key that has
    /// returned is found before the next fill revives it.
    pub fn nearest(
        &self,
        query: &[f32],
        limit: usize,
        live: &HashSet<u64>,
    ) -> Result<Vec<(u64, f32)>, Error> {
        if let Some(segment) = self.segments.iter().find(|segment| segment.dimensions != query.len()) {
            return Err(Error::Dimensions { expected: segment.dimensions, found: query.len() });
        }
        let Some(query) = cosine::unit(query.to_vec()) else { return Ok(Vec::new()) };
        let query = cosine::coordinates(&query);
        let search = |segment: &Segment| {
            segment.walk(&query, limit, live).unwrap_or_else(|| segment.scan(&query, live))
        };
        Ok(segment::best(self.segments.iter().flat_map(search).collect(), limit))
    }
}
