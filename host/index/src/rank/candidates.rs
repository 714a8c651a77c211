//! The files that may answer a question, with what is known of each.

use std::collections::BTreeMap;

use inquest_question::{FileKind, SearchTerms};

use super::filter::Filter;
use super::matches::Matches;
use super::model::{Feature, Features};
use crate::files::stem_and_extension;
use crate::snapshot::{ChunkId, FileId};
use crate::store::record::Role;
use crate::{Error, Purpose, Query, Snapshot};

pub struct Candidate {
    pub file: FileId,
    pub features: Features,
    /// Those of its chunks that have to do with the question.
    pub chunks: Vec<RelevantChunk>,
}

#[derive(Clone, Copy)]
pub struct RelevantChunk {
    pub id: ChunkId,
    /// About 1 for the best match in the repository. It orders the chunks within a file.
    pub relevance: f32,
}

pub struct Candidates<'a> {
    pub snapshot: &'a Snapshot,
    pub question: &'a SearchTerms,
    pub matches: Matches,
    pub files: BTreeMap<FileId, Candidate>,
    filter: Filter<'a>,
}

impl Candidate {
    /// Adds to a chunk's relevance, and adds the chunk if it is new.
    pub fn boost(&mut self, id: ChunkId, relevance: f32) {
        match self.chunks.iter_mut().find(|chunk| chunk.id == id) {
            Some(chunk) => chunk.relevance += relevance,
            None => self.chunks.push(RelevantChunk { id, relevance }),
        }
    }

    /// Puts the best chunk first.
    pub fn sort_chunks(&mut self) {
        self.chunks.sort_unstable_by(|a, b| b.relevance.total_cmp(&a.relevance).then(a.id.cmp(&b.id)));
    }

    /// Decides which files are ranked at all. It uses none of the fitted weights, so the tuner is given
    /// the same files whatever those are.
    fn rough_rank(&self) -> f32 {
        use Feature::*;
        let features = &self.features;
        let matched = features[Chunk]
            + 0.7 * (features[File] + features[Meaning])
            + 0.5 * (features[FileName] + features[Defines]);
        let kind = 1.0 - 0.3 * features[Test] - 0.4 * features[NotSource] + 0.3 * features[RequestedKind];
        matched * kind + 10.0 * features[Place] + 2.0 * (features[Symbol] + features[Quotation])
    }
}

impl<'a> Candidates<'a> {
    /// Starts with no files.
    pub fn new(snapshot: &'a Snapshot, query: &'a Query, question: &'a SearchTerms) -> Result<Self, Error> {
        let filter = Filter::new(query)?;
        let matches = Matches::new(snapshot, question)?;
        Ok(Candidates { snapshot, question, matches, filter, files: BTreeMap::new() })
    }

    /// A file's entry, unless the query's filters leave the file out. The caller gives it a chunk.
    pub fn entry(&mut self, file: FileId) -> Option<&mut Candidate> {
        if !self.filter.keeps(&self.snapshot.files()[file]) {
            return None;
        }
        Some(self.files.entry(file).or_insert_with(|| Candidate {
            file,
            features: purpose_features(self.snapshot, self.question, file),
            chunks: Vec::new(),
        }))
    }

    /// Divides a feature by its highest value, or by `floor` if that is higher. Returns the divisor.
    pub fn scale_to_best(&mut self, feature: Feature, floor: f32) -> f32 {
        let best = self
            .files
            .values()
            .map(|found| found.features[feature])
            .fold(floor.max(f32::MIN_POSITIVE), f32::max);
        self.files.values_mut().for_each(|found| found.features[feature] /= best);
        best
    }

    /// What to multiply a chunk's score by. Imports count for less, and so do tests kept beside the code,
    /// unless the question asks for tests.
    pub fn role_weight(&self, chunk: ChunkId) -> f32 {
        let in_source = || self.snapshot.files()[self.snapshot.file_of(chunk)].purpose == Purpose::Source;
        match self.snapshot.role(chunk) {
            Role::Preamble => 0.7,
            Role::Test if in_source() => 0.6 + 0.9 * self.question.request_for(FileKind::Test),
            _ => 1.0,
        }
    }

    /// The files with the highest rough rank, each with that rank, the best first.
    pub fn best_by_rough_rank(&self, count: usize) -> Vec<(FileId, f32)> {
        let mut ranked: Vec<_> = self.files.values().map(|found| (found.file, found.rough_rank())).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(count);
        ranked
    }
}

/// The features that come from what a file is for.
fn purpose_features(snapshot: &Snapshot, question: &SearchTerms, file: FileId) -> Features {
    let indexed = &snapshot.files()[file];
    let requested = file_kind(indexed.purpose).map_or(0.0, |kind| question.request_for(kind));
    let mut features = Features::default();
    features[Feature::RequestedKind] = (2.0 * requested - 1.0).max(0.0);
    match (indexed.purpose, stem_and_extension(&indexed.path)) {
        // Declarations repeat a source file's names and docs without saying how anything is done.
        (Purpose::Source, (stem, extension)) if extension == "pyi" || stem.ends_with(".d") => {
            features[Feature::NotSource] = 0.5
        }
        (Purpose::Source, (_, extension @ ("h" | "hpp" | "hh"))) if !question.is_about_one_symbol => {
            let start = &indexed.path[..indexed.path.len() - extension.len()];
            let implemented =
                ["c", "cc", "cpp"].iter().any(|source| snapshot.file_at(&[start, source].concat()).is_some());
            features[Feature::NotSource] = 0.15 * f32::from(implemented);
        }
        (Purpose::Source, _) => {}
        (Purpose::Test, _) => features[Feature::Test] = 1.0 - requested,
        _ => features[Feature::NotSource] = 1.0 - requested,
    }
    features
}

/// `None` for source, which no question has to ask for.
fn file_kind(purpose: Purpose) -> Option<FileKind> {
    match purpose {
        Purpose::Source => None,
        Purpose::Test => Some(FileKind::Test),
        Purpose::Example => Some(FileKind::Example),
        Purpose::Docs => Some(FileKind::Docs),
        Purpose::Config => Some(FileKind::Config),
        Purpose::Generated => Some(FileKind::Generated),
    }
}
