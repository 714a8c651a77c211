//! One published state of an index, pinned together with its source text.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use inquest_contract::mapping::Facts;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::imports::Modules;
use crate::store::manifest::{IndexedFile, Manifest};
use crate::store::record::{Record, Role};
use crate::store::schema::Field;
use crate::store::segment::{Lengths, Segment};
use crate::{Chunk, Error, Purpose, Secrets};

/// A file's place in the order of paths.
pub type FileId = usize;
/// A chunk's place in the order of paths and lines. It does not depend on where the chunk is
/// stored, which is why a refreshed index ranks exactly as a fresh one does.
pub type ChunkId = usize;

const DEAD: u32 = u32::MAX;

pub struct Snapshot {
    pub manifest: Manifest,
    segments: Vec<Arc<Segment>>,
    /// For each segment, the chunk of each document, or `DEAD`.
    live: Vec<Vec<u32>>,
    /// For each file, its segment and its first chunk.
    places: Vec<(usize, ChunkId)>,
    /// For each chunk, its file.
    owners: Vec<u32>,
    by_key: OnceLock<Vec<(u64, u32)>>,
    modules: OnceLock<Modules>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub files: usize,
    pub chunks: usize,
    pub lines: usize,
    /// With the number of files in each, the most common first.
    pub languages: Vec<(String, usize)>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Snapshot of {} files in {} segments", self.files().len(), self.segments.len())
    }
}

impl Snapshot {
    /// Why all of it has to be derived again, as in "the index was made by another chunker".
    pub fn why_outdated(&self, chunker_id: &str, secrets: Secrets) -> Option<&'static str> {
        if self.manifest.secrets != secrets {
            return Some("was made with another setting for secrets");
        }
        if self.manifest.lacks_facts {
            return Some("was made by an older version");
        }
        (self.manifest.chunker_id != chunker_id).then_some("was made by another chunker")
    }

    /// False if it holds secrets that are now to be hidden.
    pub fn respects(&self, secrets: Secrets) -> bool {
        secrets == Secrets::Keep || self.manifest.secrets == Secrets::Hide
    }

    /// The same for two snapshots that hold the same chunks of the same files, on any machine.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for file in &self.manifest.files {
            hash.update(file.path.as_bytes());
            hash.update(&file.version.hash.to_le_bytes());
            hash.update(&file.chunks.to_le_bytes());
        }
        hash.digest()
    }

    /// Opens a manifest's segments, sharing those that an earlier snapshot has open.
    pub fn load(
        manifest: Manifest,
        earlier: Option<&Snapshot>,
        open_segment: impl Fn(u64) -> Result<Segment, Error>,
    ) -> Result<Self, Error> {
        let mut segments = Vec::new();
        for info in &manifest.segments {
            let open = earlier.and_then(|earlier| earlier.segments.iter().find(|open| open.id == info.id));
            segments.push(match open {
                Some(open) => Arc::clone(open),
                None => Arc::new(open_segment(info.id)?),
            });
        }
        let mut live: Vec<Vec<u32>> =
            segments.iter().map(|open| vec![DEAD; open.documents() as usize]).collect();
        let (mut places, mut owners) = (Vec::with_capacity(manifest.files.len()), Vec::new());
        for (id, file) in manifest.files.iter().enumerate() {
            let misplaced = || Error::Damaged(format!("the chunks of {} are missing", file.path));
            let segment = segments.iter().position(|open| open.id == file.segment).ok_or_else(misplaced)?;
            let first = file.first_document as usize;
            places.push((segment, owners.len()));
            for slot in live[segment].get_mut(first..first + file.chunks as usize).ok_or_else(misplaced)? {
                *slot = owners.len() as u32;
                owners.push(id as u32);
            }
        }
        Ok(Snapshot {
            manifest,
            segments,
            live,
            places,
            owners,
            by_key: OnceLock::new(),
            modules: OnceLock::new(),
        })
    }

    pub fn summary(&self) -> Summary {
        let mut counts = BTreeMap::<&str, usize>::new();
        for file in self.files() {
            *counts.entry(&file.language).or_default() += 1;
        }
        let mut languages: Vec<_> =
            counts.into_iter().map(|(name, files)| (name.to_owned(), files)).collect();
        languages.sort_by_key(|(_, files)| std::cmp::Reverse(*files));
        let skipped = self.manifest.skipped.iter();
        Summary {
            files: self.files().len(),
            chunks: self.chunk_count(),
            lines: self.files().iter().map(|file| file.lines as usize).sum(),
            languages,
            skipped: skipped
                .map(|file| Skipped { path: file.path.clone(), reason: file.reason.to_string() })
                .collect(),
        }
    }

    /// Why a file is not in the index, if it or a folder above it was seen and left out.
    pub fn why_skipped(&self, path: &str) -> Option<String> {
        let skipped = self.manifest.skipped.iter().find(|file| Path::new(path).starts_with(&file.path))?;
        Some(skipped.reason.to_string())
    }

    /// The indexed files, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files().iter().map(|file| file.path.as_str())
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.file_at(path).is_some()
    }

    /// The chunk that holds a line of a file.
    pub fn read(&self, path: &str, line: u32) -> Result<Option<Chunk>, Error> {
        let Some(file) = self.file_at(path) else { return Ok(None) };
        self.chunk_at(file, line)?.map(|chunk| self.chunk(chunk)).transpose()
    }

    /// A whole file as it was indexed: decoded, with `\n` line ends and with secrets masked.
    pub fn text(&self, path: &str) -> Result<Option<String>, Error> {
        let text = |file| self.chunks_of(file).map(|chunk| Ok(self.record(chunk)?.text)).collect();
        self.file_at(path).map(text).transpose()
    }

    /// The distinct keys of all chunks, those of source files first.
    pub fn keys(&self) -> Result<Vec<u64>, Error> {
        let mut chunks: Vec<ChunkId> = (0..self.chunk_count()).collect();
        chunks.sort_by_cached_key(|&chunk| self.purpose(chunk));
        let mut seen = FxHashSet::default();
        Ok(chunks.into_iter().map(|chunk| self.key(chunk)).filter(|key| seen.insert(*key)).collect())
    }

    pub fn chunk_by_key(&self, key: u64) -> Result<Option<Chunk>, Error> {
        let sorted = self.by_key.get_or_init(|| {
            let mut all: Vec<_> =
                (0..self.chunk_count()).map(|chunk| (self.key(chunk), chunk as u32)).collect();
            all.sort_unstable();
            all
        });
        let first = sorted.get(sorted.partition_point(|(other, _)| *other < key));
        first.filter(|(other, _)| *other == key).map(|(_, chunk)| self.chunk(*chunk as ChunkId)).transpose()
    }

    pub fn files(&self) -> &[IndexedFile] {
        &self.manifest.files
    }

    pub fn file_at(&self, path: &str) -> Option<FileId> {
        let path = path.strip_prefix("./").unwrap_or(path);
        self.files().binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    pub fn file_count(&self) -> usize {
        self.files().len()
    }

    pub fn chunk_count(&self) -> usize {
        self.owners.len()
    }

    pub(crate) fn file_of(&self, chunk: ChunkId) -> FileId {
        self.owners[chunk] as FileId
    }

    pub fn chunks_of(&self, file: FileId) -> Range<ChunkId> {
        let first = self.places[file].1;
        first..first + self.files()[file].chunks as usize
    }

    pub(crate) fn chunk_at(&self, file: FileId, line: u32) -> Result<Option<ChunkId>, Error> {
        let mut chunks = self.chunks_of(file);
        while !chunks.is_empty() {
            let middle = chunks.start.midpoint(chunks.end);
            match self.record(middle)? {
                record if line < record.start_line => chunks.end = middle,
                record if line > record.end_line => chunks.start = middle + 1,
                _ => return Ok(Some(middle)),
            }
        }
        Ok(None)
    }

    /// Calls `each` with every live chunk that has the term, and how often it has it. The order
    /// depends on the history of the index, so callers must not.
    pub(crate) fn postings(
        &self,
        field: Field,
        term: &str,
        mut each: impl FnMut(ChunkId, u32),
    ) -> Result<(), Error> {
        for (segment, live) in self.segments.iter().zip(&self.live) {
            segment.postings(field, term, |document, count| match live.get(document as usize) {
                None | Some(&DEAD) => {}
                Some(&chunk) => each(chunk as ChunkId, count),
            })?;
        }
        Ok(())
    }

    /// The live chunks that have a term, in order.
    pub(crate) fn chunks_with(&self, field: Field, term: &str) -> Result<Vec<ChunkId>, Error> {
        let mut chunks = Vec::new();
        self.postings(field, term, |chunk, _| chunks.push(chunk))?;
        chunks.sort_unstable();
        Ok(chunks)
    }

    /// How many live chunks have a term.
    pub(crate) fn count_with(&self, field: Field, term: &str) -> Result<usize, Error> {
        let mut count = 0;
        self.postings(field, term, |_, _| count += 1)?;
        Ok(count)
    }

    pub(crate) fn modules(&self) -> &Modules {
        self.modules.get_or_init(|| Modules::new(self.files()))
    }

    fn stored(&self, chunk: ChunkId) -> (&Segment, u32) {
        let file = self.file_of(chunk);
        let (segment, first) = self.places[file];
        (&self.segments[segment], self.files()[file].first_document + (chunk - first) as u32)
    }

    pub fn record(&self, chunk: ChunkId) -> Result<Record, Error> {
        let (segment, document) = self.stored(chunk);
        segment.record(document)
    }

    pub fn stored_facts(&self, file: FileId) -> Result<Facts, Error> {
        self.segments[self.places[file].0].facts(self.files()[file].first_document)
    }

    pub(crate) fn key(&self, chunk: ChunkId) -> u64 {
        let (segment, document) = self.stored(chunk);
        segment.key(document)
    }

    pub(crate) fn role(&self, chunk: ChunkId) -> Role {
        let (segment, document) = self.stored(chunk);
        segment.role(document)
    }

    pub(crate) fn lengths(&self, chunk: ChunkId) -> Lengths {
        let (segment, document) = self.stored(chunk);
        segment.lengths(document)
    }

    pub(crate) fn purpose(&self, chunk: ChunkId) -> Purpose {
        match self.files()[self.file_of(chunk)].purpose {
            Purpose::Source if self.role(chunk) == Role::Test => Purpose::Test,
            purpose => purpose,
        }
    }

    pub(crate) fn chunk(&self, chunk: ChunkId) -> Result<Chunk, Error> {
        let record = self.record(chunk)?;
        let file = &self.files()[self.file_of(chunk)];
        Ok(Chunk {
            key: self.key(chunk),
            path: file.path.clone(),
            language: file.language.clone(),
            purpose: self.purpose(chunk),
            content: record.content().to_owned(),
            name: record.name,
            kind: record.kind,
            doc: record.doc,
            start_line: record.start_line,
            end_line: record.end_line,
        })
    }
}
