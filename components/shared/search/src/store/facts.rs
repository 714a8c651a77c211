//! The facts of a segment's files. They lie beside tantivy's files, so that reading a chunk unpacks none of them.

use std::path::{Path, PathBuf};

use tantivy::directory::{FileSlice, OwnedBytes, RamDirectory};
use tantivy::{Directory, HasLen};

use super::pack::Pack;
use crate::Error;

/// Each file's facts, one after another.
const DATA: &str = "facts";
/// Where the facts of each document start, and where the last ones end. A file's are those of its first document.
const OFFSETS: &str = "facts-offsets";
const OFFSET_BYTES: usize = size_of::<u64>();

pub struct FactsWriter {
    data: Vec<u8>,
    offsets: Vec<u8>,
}

impl Default for FactsWriter {
    fn default() -> Self {
        Self { data: Vec::new(), offsets: vec![0; OFFSET_BYTES] }
    }
}

impl FactsWriter {
    pub fn add(&mut self, facts: &[u8], documents: u32) {
        self.data.extend(facts);
        for _ in 0..documents {
            self.offsets.extend((self.data.len() as u64).to_le_bytes());
        }
    }

    pub fn memory(&self) -> usize {
        self.data.len()
    }

    /// Returns the names of the files that it wrote.
    pub fn finish(self, directory: &RamDirectory) -> Result<[PathBuf; 2], Error> {
        directory.atomic_write(Path::new(DATA), &self.data).map_err(Error::damaged)?;
        directory.atomic_write(Path::new(OFFSETS), &self.offsets).map_err(Error::damaged)?;
        Ok([DATA.into(), OFFSETS.into()])
    }
}

pub struct StoredFacts {
    data: FileSlice,
    offsets: FileSlice,
}

impl StoredFacts {
    /// None for a segment of the format that has no facts.
    pub fn open(pack: &Pack) -> Option<Self> {
        let file = |name| pack.file(Path::new(name)).ok().cloned();
        Some(Self { data: file(DATA)?, offsets: file(OFFSETS)? })
    }

    pub fn get(&self, document: u32) -> Option<OwnedBytes> {
        let first = document as usize * OFFSET_BYTES;
        let offsets = read(&self.offsets, first, first + 2 * OFFSET_BYTES)?;
        let [start, end] = offsets.as_chunks().0 else { return None };
        read(&self.data, u64::from_le_bytes(*start) as usize, u64::from_le_bytes(*end) as usize)
    }
}

fn read(file: &FileSlice, start: usize, end: usize) -> Option<OwnedBytes> {
    (start <= end && end <= file.len()).then(|| file.read_bytes_slice(start..end).ok())?
}
