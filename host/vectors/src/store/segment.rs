//! A segment: one file of vectors followed by their keys, and perhaps a graph over them.

use std::collections::HashSet;
use std::path::Path;

use super::files::{Kind, MappedFile};
use super::graph::{Graph, Vectors};
use super::manifest::Entry;
use crate::Error;
use crate::cosine::{self, Coordinate};

/// A key and its vector's cosine to the query.
pub(super) type Hit = (u64, f32);

/// A key as it is stored, and its vector.
pub(super) type Row<'a> = (&'a [u8; 8], &'a [Coordinate]);

pub(super) struct Segment {
    file: MappedFile,
    pub rows: usize,
    pub dimensions: usize,
    pub graph: Option<Graph>,
    pub tombstones: Vec<usize>,
}

impl Segment {
    /// Opens the vectors alone, in constant time.
    pub fn open(dir: &Path, entry: &Entry) -> Result<Segment, Error> {
        let &Entry { vectors, rows, dimensions, .. } = entry;
        let file = MappedFile::open(dir, Kind::Vectors, vectors)?;
        let size = dimensions.checked_mul(4).and_then(|vector| vector.checked_add(8)?.checked_mul(rows));
        if size != Some(file.bytes.len()) || dimensions == 0 || entry.tombstones.len() > rows {
            return Err(Error::damaged(dir, format!("segment {vectors:016x} has the wrong size")));
        }
        Ok(Segment { file, rows, dimensions, graph: None, tombstones: entry.tombstones.clone() })
    }

    /// `rows` is not empty, and its vectors have one size.
    pub fn create(dir: &Path, rows: &[Row]) -> Result<Segment, Error> {
        let vectors = rows.iter().map(|(_, vector)| vector.as_flattened());
        let keys = rows.iter().map(|(key, _)| key.as_slice());
        let file = MappedFile::create(dir, Kind::Vectors, vectors.chain(keys))?;
        Ok(Segment {
            file,
            rows: rows.len(),
            dimensions: rows[0].1.len(),
            graph: None,
            tombstones: Vec::new(),
        })
    }

    pub fn entry(&self) -> Entry {
        Entry {
            vectors: self.file.hash,
            graph: self.graph.as_ref().map(Graph::hash),
            rows: self.rows,
            dimensions: self.dimensions,
            tombstones: self.tombstones.clone(),
        }
    }

    pub fn is_intact(&self) -> bool {
        self.file.is_intact()
    }

    pub fn live_count(&self) -> usize {
        self.rows - self.tombstones.len()
    }

    pub fn vectors(&self) -> Vectors<'_> {
        let coordinates = &self.file.bytes.as_chunks().0[..self.rows * self.dimensions];
        Vectors { coordinates, dimensions: self.dimensions }
    }

    fn stored_keys(&self) -> &[[u8; 8]] {
        self.file.bytes[self.rows * self.dimensions * 4..].as_chunks().0
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.stored_keys().iter().copied().map(u64::from_le_bytes)
    }

    pub fn live_rows(&self) -> impl Iterator<Item = Row<'_>> {
        let keys = self.stored_keys().iter().enumerate();
        keys.filter(|(row, _)| self.tombstones.binary_search(row).is_err())
            .map(|(row, key)| (key, self.vectors().row(row)))
    }

    pub fn scan(&self, query: &[Coordinate], live: &HashSet<u64>) -> Vec<Hit> {
        let rows = self.keys().enumerate().filter(|(_, key)| live.contains(key));
        rows.map(|(row, key)| (key, cosine::between(query, self.vectors().row(row)))).collect()
    }

    /// `None` when there is no usable graph, or when too few of the rows that it finds are live.
    pub fn walk(&self, query: &[Coordinate], limit: usize, live: &HashSet<u64>) -> Option<Vec<Hit>> {
        let found = self.graph.as_ref()?.search(self.vectors(), query)?;
        let found_every_row = found.len() == self.rows;
        let keyed =
            found.into_iter().map(|(row, cosine)| (u64::from_le_bytes(self.stored_keys()[row]), cosine));
        let hits: Vec<_> = keyed.filter(|(key, _)| live.contains(key)).collect();
        (hits.len() >= limit || found_every_row).then_some(hits)
    }
}

/// The `limit` best hits, best first. The key breaks ties, so the layout of the store does not.
pub(super) fn best(mut hits: Vec<Hit>, limit: usize) -> Vec<Hit> {
    // Only a damaged vector is further outside a cosine's range than rounding explains.
    hits.retain(|(_, cosine)| cosine.abs() < 1.01);
    let order = |a: &Hit, b: &Hit| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if limit < hits.len() {
        hits.select_nth_unstable_by(limit, order);
        hits.truncate(limit);
    }
    hits.sort_unstable_by(order);
    hits
}
