//! The files that may answer a question, with what is known of each.

use std::collections::BTreeMap;

use inquest_question::{FileKind, SearchTerms};

use super::filter::Filter;
use super::matches::Matches;
use super::model::{Cue, Cues};
use crate::files::stem_and_extension;
use crate::snapshot::{ChunkId, FileId};
use crate::store::record::Role;
use crate::{Error, Purpose, Query, Snapshot};

pub struct Candidate {
    pub file: FileId,
    pub cues: Cues,
    /// Its chunks that matter, each with how much: about 1 for the best match in the repository.
    pub chunks: Vec<(ChunkId, f32)>,
}

pub struct Candidates<'a> {
    pub snapshot: &'a Snapshot,
    pub question: &'a SearchTerms,
    pub matches: Matches,
    pub files: BTreeMap<FileId, Candidate>,
    filter: Filter<'a>,
}

impl Candidate {
    pub fn favour(&mut self, chunk: ChunkId, by: f32) {
        match self.chunks.iter_mut().find(|(other, _)| *other == chunk) {
            Some((_, worth)) => *worth += by,
            None => self.chunks.push((chunk, by)),
        }
    }

    /// Puts the best chunk first.
    pub fn sort_chunks(&mut self) {
        self.chunks.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    }

    /// A rough rank that owes nothing to the fitted weights, so that tuning cannot leak through it.
    fn promise(&self) -> f32 {
        use Cue::*;
        let cues = &self.cues;
        let matched =
            cues[Chunk] + 0.7 * (cues[File] + cues[Meaning]) + 0.5 * (cues[FileName] + cues[Defines]);
        let kind = 1.0 - 0.3 * cues[Test] - 0.4 * cues[Aside] + 0.3 * cues[Wanted];
        matched * kind + 10.0 * cues[Place] + 2.0 * (cues[Symbol] + cues[Quotation])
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
        let new =
            || Candidate { file, cues: kind_of_file(self.snapshot, self.question, file), chunks: Vec::new() };
        self.filter.keeps(&self.snapshot.files()[file]).then(|| self.files.entry(file).or_insert_with(new))
    }

    /// Makes a signal's highest value 1, or less if that value is below `floor`.
    pub fn scale_to_best(&mut self, cue: Cue, floor: f32) -> f32 {
        let best =
            self.files.values().map(|found| found.cues[cue]).fold(floor.max(f32::MIN_POSITIVE), f32::max);
        self.files.values_mut().for_each(|found| found.cues[cue] /= best);
        best
    }

    /// What a chunk is worth against what its words say: a reader starts at a definition.
    pub fn readability(&self, chunk: ChunkId) -> f32 {
        let in_source = || self.snapshot.files()[self.snapshot.file_of(chunk)].purpose == Purpose::Source;
        match self.snapshot.role(chunk) {
            Role::Preamble => 0.7,
            Role::Test if in_source() => 0.6 + 0.9 * self.question.request_for(FileKind::Test),
            _ => 1.0,
        }
    }

    /// The files with the highest rough rank, each with that rank, the best first.
    pub fn most_promising(&self, count: usize) -> Vec<(FileId, f32)> {
        let mut ranked: Vec<_> = self.files.values().map(|found| (found.file, found.promise())).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(count);
        ranked
    }
}

/// The signals that come from what a file is for.
fn kind_of_file(snapshot: &Snapshot, question: &SearchTerms, file: FileId) -> Cues {
    let indexed = &snapshot.files()[file];
    let requested = file_kind(indexed.purpose).map_or(0.0, |kind| question.request_for(kind));
    let mut cues = Cues::default();
    cues[Cue::Wanted] = (2.0 * requested - 1.0).max(0.0);
    match (indexed.purpose, stem_and_extension(&indexed.path)) {
        // Declarations repeat a source file's names and docs without saying how anything is done.
        (Purpose::Source, (stem, extension)) if extension == "pyi" || stem.ends_with(".d") => {
            cues[Cue::Aside] = 0.5
        }
        (Purpose::Source, (_, extension @ ("h" | "hpp" | "hh"))) if !question.is_about_one_symbol => {
            let start = &indexed.path[..indexed.path.len() - extension.len()];
            let implemented =
                ["c", "cc", "cpp"].iter().any(|source| snapshot.file_at(&[start, source].concat()).is_some());
            cues[Cue::Aside] = 0.15 * f32::from(implemented);
        }
        (Purpose::Source, _) => {}
        (Purpose::Test, _) => cues[Cue::Test] = 1.0 - requested,
        _ => cues[Cue::Aside] = 1.0 - requested,
    }
    cues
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
