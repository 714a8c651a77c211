//! Scores every chunk and file that has a word of the question, with BM25 over several fields.

use inquest_question::Concept;

use crate::snapshot::ChunkId;
use crate::store::schema::Field;
use crate::{Error, Snapshot};

/// BM25's `k1`, for chunks and for files.
const CHUNK_SATURATION: f32 = 1.5;
const FILE_SATURATION: f32 = 3.0;
/// BM25's `b`.
const LENGTH_EFFECT: f32 = 0.75;
/// What a word counts for in a name and in a doc, beyond its place in the text.
const NAME_WEIGHT: f32 = 3.0;
const NAME_WEIGHT_IN_FILE: f32 = 2.0;
const DOC_WEIGHT: f32 = 1.5;
const USUAL_DOC_LENGTH: f32 = 20.0;
/// Dirichlet smoothing: a file is read as if this many of the repository's words were added to it.
const SMOOTHING: f32 = 2000.0;
/// The share of a question's words that a file on its topic is expected to use.
const EXPECTED_SHARE: f32 = 0.6;

const FIELDS: [Field; 6] = [Field::Body, Field::Name, Field::Owner, Field::Doc, Field::Stem, Field::Folder];
/// How often one concept occurs in each of `FIELDS` of a chunk.
type Counts = [f32; FIELDS.len()];

#[derive(Clone, Copy, Default)]
pub struct ChunkMatch {
    pub score: f32,
    /// The part of that score that is for the words of a report's title, and of its code.
    pub by_title: f32,
    pub by_code: f32,
    /// The same score, with each word counting for less the more chunks of the file have it.
    pub within_file: f32,
    /// The weight of the question's words that it has.
    pub covered: f32,
    /// The share of its name that the question has.
    pub named: f32,
}

#[derive(Clone, Copy, Default)]
pub struct FileMatch {
    pub has_any_word: bool,
    /// The weight of the question's words that it has.
    pub covered: f32,
    /// The weight of those that are in the names of its chunks.
    pub in_names: f32,
    pub score: f32,
    pub by_title: f32,
    pub by_code: f32,
    /// The highest score of its chunks.
    pub best_chunk: f32,
    /// The log of how much likelier the question is under this file than under the repository.
    pub topic: f32,
    /// The weight of the question's words in its folders.
    pub folder: f32,
    /// The same for its name, with each word as rare as it is among names, and for those of a title alone.
    pub name: f32,
    pub name_by_title: f32,
}

pub struct Matches {
    pub chunks: Vec<ChunkMatch>,
    pub files: Vec<FileMatch>,
    /// For each concept: higher for a rarer one, and 0 for one that is nowhere.
    pub weights: Vec<f32>,
    /// How many terms the repository has.
    length: f32,
}

/// BM25's inverse document frequency.
pub fn rarity(having: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(having) as f32 + 0.5) / (having as f32 + 0.5)).ln()
}

fn saturated(count: f32, saturation: f32) -> f32 {
    count * (saturation + 1.0) / (count + saturation)
}

fn normalised_by_length(count: f32, length: u32, usual: f32) -> f32 {
    count / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length as f32 / usual)
}

impl Matches {
    pub fn new(snapshot: &Snapshot, concepts: &[Concept]) -> Result<Matches, Error> {
        let mut matches = Matches {
            chunks: vec![ChunkMatch::default(); snapshot.chunk_count()],
            files: vec![FileMatch::default(); snapshot.files().len()],
            weights: Vec::new(),
            length: snapshot.files().iter().map(|file| u64::from(file.length)).sum::<u64>().max(1) as f32,
        };
        let mut expected = 0.0;
        for concept in concepts {
            let occurrences = occurrences_of(snapshot, concept)?;
            matches.add(snapshot, concept, &occurrences);
            expected += EXPECTED_SHARE * concept.emphasis * f32::from(!occurrences.is_empty());
        }
        for (found, file) in
            matches.files.iter_mut().zip(snapshot.files()).filter(|(found, _)| found.has_any_word)
        {
            found.topic = (found.topic - expected * (file.length as f32 / SMOOTHING).ln_1p()).max(0.0);
        }
        Ok(matches)
    }

    /// The weight of the word that says most.
    pub fn heaviest(&self) -> f32 {
        self.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max)
    }

    /// The weight of a word that so many chunks and files have.
    pub fn weight(&self, chunks: usize, files: usize) -> f32 {
        f32::midpoint(rarity(chunks, self.chunks.len()), rarity(files, self.files.len()))
    }

    /// Adds one concept to the scores of the chunks and files that have it.
    fn add(&mut self, snapshot: &Snapshot, concept: &Concept, occurrences: &[(ChunkId, Counts)]) {
        let by_file = || occurrences.chunk_by(|a, b| snapshot.file_of(a.0) == snapshot.file_of(b.0));
        let files = by_file().count();
        let weight = concept.emphasis * self.weight(occurrences.len(), files);
        let file_weight = concept.emphasis * rarity(files, self.files.len());
        self.weights.push(if occurrences.is_empty() { 0.0 } else { weight });
        let by_chance =
            SMOOTHING * (1.0 + occurrences.iter().map(|(_, [body, ..])| body).sum::<f32>()) / self.length;
        let namesakes = by_file().filter(|group| matches!(group[0].1, [.., stem, _] if stem > 0.0)).count();
        let name_weight = weight * rarity(namesakes, self.files.len()) / rarity(1, self.files.len());
        let usual_chunk = self.length / self.chunks.len() as f32;
        let usual_file = self.length / self.files.len() as f32;

        for group in by_file() {
            // Every chunk of a file has the same path.
            let [.., stem, folder] = group[0].1.map(|count| count.min(1.0));
            let file = snapshot.file_of(group[0].0);
            let chunks = snapshot.chunks_of(file).len();
            let rarity_in_file = rarity(group.len(), chunks + 1) / rarity(1, chunks + 1);
            let mut in_text = 0.0;
            let mut in_names = 0.0;
            for &(chunk, [body, name, owner, doc, ..]) in group {
                let lengths = snapshot.lengths(chunk);
                let name = name.min(1.0);
                let owner = owner.min(1.0);
                let count = normalised_by_length(body, lengths.body, usual_chunk)
                    + DOC_WEIGHT * doc / (0.5 + 0.5 * lengths.doc as f32 / USUAL_DOC_LENGTH)
                    + NAME_WEIGHT * name
                    + owner
                    + stem;
                let found = &mut self.chunks[chunk];
                let score = weight * saturated(count, CHUNK_SATURATION);
                found.score += score;
                found.by_title += score * f32::from(concept.in_title);
                found.by_code += score * f32::from(concept.in_code);
                found.within_file += score * rarity_in_file;
                self.files[file].best_chunk = self.files[file].best_chunk.max(found.score);
                found.covered +=
                    weight * (body + owner + stem + folder).min(1.0) * f32::from(!concept.joined);
                found.named += name / lengths.name.max(1) as f32;
                in_text += body;
                in_names += name;
            }
            let count = normalised_by_length(
                in_text + NAME_WEIGHT_IN_FILE * in_names,
                snapshot.files()[file].length,
                usual_file,
            );
            let found = &mut self.files[file];
            found.has_any_word = true;
            found.covered += weight * (in_text + stem + folder).min(1.0) * f32::from(!concept.joined);
            found.in_names += weight * in_names.min(1.0);
            let score = file_weight * saturated(count, FILE_SATURATION);
            found.score += score;
            found.by_title += score * f32::from(concept.in_title);
            found.by_code += score * f32::from(concept.in_code);
            found.topic += concept.emphasis * (in_text / by_chance).ln_1p();
            found.folder += weight * folder;
            found.name += name_weight * stem;
            found.name_by_title += name_weight * stem * f32::from(concept.in_title);
        }
    }
}

/// The chunks that have a concept in any spelling, in order.
fn occurrences_of(snapshot: &Snapshot, concept: &Concept) -> Result<Vec<(ChunkId, Counts)>, Error> {
    let mut postings = Vec::new();
    for (term, certainty) in concept.terms() {
        for (place, field) in FIELDS.into_iter().enumerate() {
            let note = |chunk, count| postings.push((chunk as u32, place as u8, count as f32 * certainty));
            snapshot.postings(field, term, note)?;
        }
    }
    // Stable, so that sums are made in one order whatever the segments are.
    postings.sort_by_key(|(chunk, ..)| *chunk);
    let merged = postings.chunk_by(|a, b| a.0 == b.0).map(|group| {
        let mut counts = Counts::default();
        group.iter().for_each(|&(_, place, count)| counts[place as usize] += count);
        (group[0].0 as ChunkId, counts)
    });
    Ok(merged.collect())
}
