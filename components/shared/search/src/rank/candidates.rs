//! The chunks that may answer a question, with what is known of each.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use inquest_question::{Concept, SearchTerms};

use super::features::{Feature, Features};
use super::filter::Filter;
use super::matches::Matches;
use super::mending::mended_concepts;
use super::requests::request_for;
use crate::snapshot::{ChunkId, FileId};
use crate::store::record::Record;
use crate::{Error, Query, Snapshot};

pub struct Candidate {
    pub chunk: ChunkId,
    pub file: FileId,
    pub record: Record,
    pub features: Features,
}

pub struct Candidates<'a> {
    pub snapshot: &'a Snapshot,
    pub question: &'a SearchTerms,
    /// Those of the question, with typos mended.
    pub concepts: Vec<Concept>,
    pub matches: Matches,
    pub chunks: BTreeMap<ChunkId, Candidate>,
    /// The features that all the chunks of a file share, whether or not it has a candidate yet.
    pub of_files: Vec<(FileId, Feature, f32)>,
    filter: Filter<'a>,
}

impl Candidate {
    /// The class or module around it, and its own name.
    pub fn owner_and_name(&self) -> (&str, &str) {
        let separator = if self.record.kind == "section" { " > " } else { "." };
        self.record.name.rsplit_once(separator).unwrap_or(("", &self.record.name))
    }
}

impl<'a> Candidates<'a> {
    /// Starts with no chunks.
    pub fn new(snapshot: &'a Snapshot, query: &'a Query, question: &'a SearchTerms) -> Result<Self, Error> {
        let filter = Filter::new(query)?;
        let concepts = mended_concepts(snapshot, question)?;
        let matches = Matches::new(snapshot, &concepts)?;
        let chunks = BTreeMap::new();
        Ok(Candidates { snapshot, question, concepts, matches, chunks, of_files: Vec::new(), filter })
    }

    pub fn keeps(&self, file: FileId) -> bool {
        self.filter.keeps(&self.snapshot.files()[file])
    }

    /// Makes a chunk a candidate and gives its features, unless the query's filters leave its file out.
    pub fn add(&mut self, chunk: ChunkId) -> Result<Option<&mut Features>, Error> {
        let file = self.snapshot.file_of(chunk);
        if !self.keeps(file) {
            return Ok(None);
        }
        let candidate = match self.chunks.entry(chunk) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let record = self.snapshot.record(chunk)?;
                new.insert(Candidate { chunk, file, record, features: Features::NONE })
            }
        };
        Ok(Some(&mut candidate.features))
    }

    /// Adds a chunk, and raises one of its features to `value`.
    pub fn raise(&mut self, chunk: ChunkId, feature: Feature, value: f32) -> Result<(), Error> {
        if let Some(features) = self.add(chunk)? {
            features.raise(feature, value);
        }
        Ok(())
    }

    /// Adds the chunks of a file that match best, or its first if none does.
    pub fn add_best_of(&mut self, file: FileId, count: usize) -> Result<(), Error> {
        let score = |chunk: &ChunkId| self.matches.chunks[*chunk].score;
        let mut chunks: Vec<ChunkId> = self.snapshot.chunks_of(file).collect();
        chunks.sort_by(|a, b| score(b).total_cmp(&score(a)));
        chunks.truncate(chunks.partition_point(|chunk| score(chunk) > 0.0).clamp(1, count));
        chunks.into_iter().try_for_each(|chunk| self.add(chunk).map(drop))
    }

    /// Gives each candidate the features of its file. Those that were noted more than once add up, to 1.
    pub fn share_features_of_files(&mut self) {
        for (file, feature, value) in self.of_files.drain(..) {
            for (_, candidate) in self.chunks.range_mut(self.snapshot.chunks_of(file)) {
                candidate.features[feature] = (candidate.features[feature] + value).min(1.0);
            }
        }
    }

    /// Divides a feature by its highest value among the candidates that are likely to be wanted, or by
    /// `floor` if that is higher. So a test or a page that matches very well does not flatten the source.
    pub fn scale_to_best(&mut self, feature: Feature, floor: f32) {
        let values = self.chunks.values().map(|found| found.features[feature] * self.welcome(found.chunk));
        let best = values.fold(floor.max(f32::MIN_POSITIVE), f32::max);
        self.chunks.values_mut().for_each(|found| found.features[feature] /= best);
    }

    /// From 0.6 to 1: how likely a chunk of its purpose is to be wanted.
    pub fn welcome(&self, chunk: ChunkId) -> f32 {
        0.6 + 0.4 * request_for(self.question, self.snapshot.purpose(chunk))
    }
}
