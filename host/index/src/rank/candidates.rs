//! Gathers the files that may answer a question, and measures the signals of each.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::filter::Filter;
use super::matches::Matches;
use super::model::{Cue, Cues};
use super::question::{Question, simple_words};
use super::wording::Wording;
use super::{k, links, places};
use crate::files::stem_and_extension;
use crate::snapshot::{ChunkId, FileId};
use crate::store::record::Role;
use crate::store::schema::Field;
use crate::{Error, Purpose, Query, Snapshot};

/// How many files get the signals that cost a read, unless more hits than that are asked for.
const SHORTLIST: usize = 40;
const MOST_DEFINITIONS_READ: usize = 24;
/// Unrelated texts reach this cosine, so with no word in common it takes more to count.
const UNRELATED: f32 = 0.35;

pub struct Candidate {
    pub file: FileId,
    pub cues: Cues,
    /// Its chunks that matter, each with how much. The best is first once gathering is done.
    pub chunks: Vec<(ChunkId, f32)>,
}

pub struct Candidates<'a> {
    pub snapshot: &'a Snapshot,
    pub question: &'a Question,
    pub matches: Matches,
    filter: Filter<'a>,
    pub files: BTreeMap<FileId, Candidate>,
}

impl Candidate {
    pub fn favour(&mut self, chunk: ChunkId, by: f32) {
        match self.chunks.iter_mut().find(|(other, _)| *other == chunk) {
            Some((_, worth)) => *worth += by,
            None => self.chunks.push((chunk, by)),
        }
    }

    fn sort_chunks(&mut self) {
        self.chunks.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    }

    /// A rough rank that owes nothing to the fitted weights, so that tuning cannot leak through it.
    pub fn promise(&self) -> f32 {
        let cues = &self.cues;
        let words = cues[Cue::Chunk]
            + 0.7 * cues[Cue::File]
            + 0.3 * (cues[Cue::Stem] + cues[Cue::Name])
            + 0.5 * cues[Cue::Defines];
        let kind = 1.0 - 0.3 * cues[Cue::Test] - 0.4 * (cues[Cue::Docs] + cues[Cue::Aside])
            + 0.3 * cues[Cue::Wanted];
        (words + 0.7 * cues[Cue::Meaning]) * kind
            + 10.0 * cues[Cue::Place]
            + 2.0 * (cues[Cue::Symbol] + cues[Cue::Quotation])
    }
}

impl<'a> Candidates<'a> {
    pub fn gather(snapshot: &'a Snapshot, query: &'a Query, question: &'a Question) -> Result<Self, Error> {
        let filter = Filter::new(query)?;
        let matches = Matches::new(snapshot, question)?;
        let mut all = Candidates { snapshot, question, matches, filter, files: BTreeMap::new() };
        all.add_matching_files();
        all.add_named_places()?;
        all.add_named_symbols()?;
        all.add_similar(query);
        all.files.values_mut().for_each(Candidate::sort_chunks);
        let shortlist = all.most_promising(SHORTLIST.max(query.limit));
        all.compare_wording(&shortlist[..shortlist.len().min(SHORTLIST)])?;
        links::follow(&mut all)?;
        let mut shortlist = all.most_promising(SHORTLIST.max(query.limit));
        shortlist.sort_unstable();
        all.files.retain(|file, found| {
            !found.chunks.is_empty()
                && (shortlist.binary_search(file).is_ok() || found.cues[Cue::Called] > 0.0)
        });
        for found in all.files.values_mut() {
            found.sort_chunks();
            found.cues[Cue::Popular] = (snapshot.likely_importers(found.file)?.len() as f32).ln_1p()
                / (snapshot.files().len() as f32).ln_1p();
        }
        Ok(all)
    }

    /// A file's entry, unless the query's filters leave the file out.
    pub fn entry(&mut self, file: FileId) -> Option<&mut Candidate> {
        let indexed = &self.snapshot.files()[file];
        let wants = &self.question.wants;
        self.filter.keeps(indexed).then(|| {
            self.files.entry(file).or_insert_with(|| {
                let mut cues = Cues::NONE;
                let wanted = wants.contains(&indexed.purpose);
                cues[Cue::Wanted] = f32::from(wanted);
                let penalty = if wanted { self.question.wordiness * 0.5 } else { 1.0 };
                match indexed.purpose {
                    Purpose::Source
                        if indexed.path.ends_with(".pyi")
                            || stem_and_extension(&indexed.path).0.ends_with(".d") =>
                    {
                        cues[Cue::Aside] = 0.5
                    }
                    Purpose::Source => {}
                    Purpose::Test => cues[Cue::Test] = penalty,
                    Purpose::Docs => cues[Cue::Docs] = penalty,
                    Purpose::Example | Purpose::Config | Purpose::Generated => cues[Cue::Aside] = penalty,
                }
                cues[Cue::Size] = (indexed.lines as f32).ln_1p() / 8.0;
                cues[Cue::Depth] = indexed.path.matches('/').count() as f32 / 4.0;
                Candidate { file, cues, chunks: Vec::new() }
            })
        })
    }

    pub fn most_promising(&self, count: usize) -> Vec<FileId> {
        let mut ranked: Vec<_> = self
            .files
            .values()
            .filter(|found| !found.chunks.is_empty())
            .map(|found| (found.promise(), found.file))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(count).map(|(_, file)| file).collect()
    }

    /// How much less a chunk is worth than its words say: a reader starts at a definition.
    fn readability(&self, chunk: ChunkId) -> f32 {
        let in_source = || self.snapshot.files()[self.snapshot.file_of(chunk)].purpose == Purpose::Source;
        match (self.snapshot.role(chunk), self.question.wants.contains(&Purpose::Test)) {
            (Role::Preamble, _) => k("preamble", 0.7),
            (Role::Test, false) if in_source() => 0.6,
            (Role::Test, true) => 1.3,
            _ => 1.0,
        }
    }

    fn add_matching_files(&mut self) {
        let snapshot = self.snapshot;
        for file in 0..snapshot.files().len() {
            let whole = self.matches.files[file];
            if whole.score + whole.stem + whole.folder == 0.0 {
                continue;
            }
            let mut chunks = Vec::new();
            let mut cues = Cues::NONE;
            for chunk in snapshot.chunks_of(file) {
                let found = self.matches.chunks[chunk];
                if found.score + found.name_mass > 0.0 || (chunks.is_empty() && whole.score == 0.0) {
                    let readability = self.readability(chunk);
                    chunks.push((chunk, found.score * readability));
                    cues.raise(Cue::Covered, found.covered * readability);
                    cues.raise(Cue::Name, found.name_mass * found.named.min(1.0) * readability);
                    cues.raise(Cue::NameMass, found.name_mass * readability);
                    cues.raise(Cue::Doc, found.doc);
                }
            }
            let Some(found) = self.entry(file) else { continue };
            found.chunks = chunks;
            found.sort_chunks();
            for cue in [Cue::Covered, Cue::Name, Cue::NameMass, Cue::Doc] {
                found.cues[cue] = cues[cue];
            }
            found.cues[Cue::Chunk] = found.chunks.first().map_or(0.0, |best| best.1);
            found.cues[Cue::More] = found.chunks.iter().skip(1).take(3).map(|chunk| chunk.1).sum();
            found.cues[Cue::File] = whole.score;
            found.cues[Cue::FileCovered] = whole.covered;
            found.cues[Cue::Names] = whole.names;
            found.cues[Cue::Stem] = whole.stem;
            found.cues[Cue::Folder] = whole.folder;
            if whole.stem > 0.0 {
                let words = simple_words(stem_and_extension(&snapshot.files()[file].path).0).len();
                found.cues[Cue::StemShare] = whole.stem * (whole.stem_words / words.max(1) as f32).min(1.0);
            }
        }
        let best = self.files.values().map(|found| found.cues[Cue::Chunk]).fold(f32::MIN_POSITIVE, f32::max);
        for found in self.files.values_mut() {
            for (chunk, worth) in &mut found.chunks {
                *worth = *worth / best + 0.2 * self.matches.chunks[*chunk].named.min(1.0);
            }
        }
        use Cue::*;
        for cue in [Chunk, More, File, Covered, FileCovered, Name, NameMass, Names, Doc] {
            self.scale_to_best(cue, 0.0);
        }
        let heaviest = self.matches.weights.iter().copied().fold(0.0, f32::max);
        for cue in [Stem, StemShare, Folder] {
            self.scale_to_best(cue, heaviest * k("floor", 1.0));
        }
    }

    /// Makes a signal's highest value 1, or less if it is below `floor`.
    fn scale_to_best(&mut self, cue: Cue, floor: f32) {
        let best =
            self.files.values().map(|found| found.cues[cue]).fold(floor.max(f32::MIN_POSITIVE), f32::max);
        self.files.values_mut().for_each(|found| found.cues[cue] /= best);
    }

    fn add_named_places(&mut self) -> Result<(), Error> {
        for place in places::named_places(self.snapshot, &self.question.text)? {
            let first = self.snapshot.chunks_of(place.file).start;
            let Some(found) = self.entry(place.file) else { continue };
            match place.chunk {
                Some(chunk) => found.favour(chunk, 8.0 * place.weight.powi(2)),
                None if found.chunks.is_empty() => found.favour(first, 1.0),
                None => {}
            }
            found.cues.raise(Cue::Place, place.weight);
        }
        Ok(())
    }

    fn add_named_symbols(&mut self) -> Result<(), Error> {
        let (snapshot, question) = (self.snapshot, self.question);
        for symbol in &question.symbols {
            let definitions = snapshot.defined(symbol, MOST_DEFINITIONS_READ)?;
            let mut homes: Vec<FileId> = Vec::new();
            for (place, definition) in definitions.iter().enumerate() {
                let file = snapshot.file_of(definition.chunk);
                if homes.contains(&file) {
                    continue;
                }
                homes.push(file);
                let rivals = definitions
                    .iter()
                    .filter(|other| {
                        snapshot.file_of(other.chunk) != file
                            && other.substantial >= definition.substantial
                            && snapshot.purpose(other.chunk) <= snapshot.purpose(definition.chunk)
                    })
                    .count();
                let doubts = [!definition.owner_fits, !definition.same_case, !definition.substantial];
                let sureness = 0.5f32.powi(doubts.iter().filter(|doubt| **doubt).count() as i32);
                let plain =
                    symbol.chars().skip(1).all(char::is_lowercase) || symbol.chars().all(char::is_uppercase);
                let sureness = sureness
                    * if plain && !question.is_symbol && !question.text.contains(&format!("`{symbol}")) {
                        k("plain", 0.5)
                    } else {
                        1.0
                    };
                let Some(found) = self.entry(file) else { continue };
                found.cues[Cue::Defines] += sureness / (1.0 + rivals as f32).sqrt();
                found.favour(definition.chunk, sureness * if question.is_symbol { 4.0 } else { 0.6 });
                if question.is_symbol {
                    found.cues.raise(Cue::Symbol, sureness * if place == 0 { 1.0 } else { 0.9 });
                }
            }
            let users =
                snapshot.chunks_with(Field::Uses, symbol.rsplit(['.', ':']).next().unwrap_or(symbol))?;
            let mut files: Vec<_> = users.iter().map(|&chunk| snapshot.file_of(chunk)).collect();
            files.dedup();
            for &file in &files {
                if let Some(found) = self.files.get_mut(&file) {
                    found.cues[Cue::Uses] += 1.0 / (files.len() as f32).sqrt();
                }
            }
        }
        self.scale_to_best(Cue::Defines, 1.0);
        Ok(())
    }

    /// Fuses by score. While vectors are partial they count for that share only, and a file with no
    /// near vector, which may just not have one yet, is credited with what its words suggest.
    fn add_similar(&mut self, query: &Query) {
        let coverage =
            if query.vector_coverage.is_finite() { query.vector_coverage.clamp(0.0, 1.0) } else { 0.0 };
        let cosines: FxHashMap<u64, f32> =
            query.similar.iter().copied().filter(|(_, cosine)| cosine.is_finite()).collect();
        if cosines.is_empty() || coverage == 0.0 {
            return;
        }
        let nearest = cosines.values().copied().fold(UNRELATED, f32::max);
        let farthest = cosines.values().copied().fold(UNRELATED - 0.1, f32::min);
        for chunk in 0..self.snapshot.chunk_count() {
            let Some(&cosine) = cosines.get(&self.snapshot.key(chunk)) else { continue };
            let file = self.snapshot.file_of(chunk);
            let nearness =
                coverage * self.readability(chunk).min(1.0) * (cosine - farthest) / (nearest - farthest);
            if (cosine >= UNRELATED || self.files.contains_key(&file))
                && let Some(found) = self.entry(file)
            {
                found.cues.raise(Cue::Meaning, nearness);
                found.favour(chunk, 0.5 * nearness);
            }
        }
        for found in self.files.values_mut() {
            found.cues.raise(Cue::Meaning, coverage * (1.0 - coverage) * found.cues[Cue::Chunk]);
        }
    }

    fn compare_wording(&mut self, shortlist: &[FileId]) -> Result<(), Error> {
        if self.question.is_symbol {
            return Ok(());
        }
        let mut chunks: Vec<ChunkId> = shortlist
            .iter()
            .flat_map(|file| self.files[file].chunks.iter().take(2))
            .map(|best| best.0)
            .collect();
        // A quoted message may be all common words, in a long chunk that scores low.
        let mut fullest: Vec<ChunkId> =
            self.files.values().flat_map(|found| &found.chunks).map(|chunk| chunk.0).collect();
        let order = |a: &ChunkId, b: &ChunkId| {
            self.matches.chunks[*b].covered.total_cmp(&self.matches.chunks[*a].covered).then(a.cmp(b))
        };
        if fullest.len() > SHORTLIST {
            fullest.select_nth_unstable_by(SHORTLIST, order);
        }
        chunks.extend(fullest.into_iter().take(SHORTLIST));
        chunks.sort_unstable();
        chunks.dedup();

        let wording = Wording::new(self.question, &self.matches.weights);
        for chunk in chunks {
            let likeness = wording.compare(&self.snapshot.record(chunk)?.text);
            let Some(found) = self.files.get_mut(&self.snapshot.file_of(chunk)) else { continue };
            found.cues.raise(Cue::Quotation, likeness.quotation);
            found.cues.raise(Cue::Pairs, likeness.pairs);
            found.cues.raise(Cue::Window, likeness.window);
            found.favour(chunk, 2.0 * likeness.quotation);
        }
        self.files.values_mut().for_each(Candidate::sort_chunks);
        self.scale_to_best(Cue::Pairs, 0.0);
        self.scale_to_best(Cue::Window, 0.0);
        Ok(())
    }
}
