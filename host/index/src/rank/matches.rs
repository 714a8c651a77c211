//! Scores every chunk and file that has a word of the question, with BM25 over several fields.

use inquest_contract::types::Keyword;

use super::k;
use super::question::{Concept, Question};
use crate::snapshot::{ChunkId, FileId};
use crate::store::schema::Field;
use crate::{Error, Snapshot};

#[derive(Clone, Copy, Default)]
pub struct ChunkMatch {
    pub score: f32,
    /// The weight of the question's words that it has.
    pub covered: f32,
    /// The weight of those in its name, each divided by the number of words in the name.
    pub named: f32,
    pub name_mass: f32,
    pub doc: f32,
}

#[derive(Clone, Copy, Default)]
pub struct FileMatch {
    pub score: f32,
    pub covered: f32,
    /// The weight of the question's words in the file's name, and in its folders.
    pub stem: f32,
    pub stem_words: f32,
    pub folder: f32,
    pub names: f32,
}

pub struct Matches {
    pub chunks: Vec<ChunkMatch>,
    pub files: Vec<FileMatch>,
    /// For each concept: higher for a rarer one, and 0 for one that is nowhere.
    pub weights: Vec<f32>,
}

/// How often one concept occurs in each field of a chunk.
#[derive(Clone, Copy, Default, PartialEq)]
struct Counts {
    body: f32,
    name: f32,
    owner: f32,
    doc: f32,
    stem: f32,
    folder: f32,
}

pub fn rarity(holders: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

fn saturated(count: f32, k1: f32) -> f32 {
    count * (k1 + 1.0) / (count + k1)
}

impl Matches {
    pub fn new(snapshot: &Snapshot, question: &Question) -> Result<Matches, Error> {
        let mut matches = Matches {
            chunks: vec![ChunkMatch::default(); snapshot.chunk_count()],
            files: vec![FileMatch::default(); snapshot.files().len()],
            weights: Vec::new(),
        };
        let length: f32 =
            snapshot.files().iter().map(|file| u64::from(file.length)).sum::<u64>().max(1) as f32;
        for concept in &question.concepts {
            let holders = occurrences(snapshot, concept)?;
            matches.add(snapshot, concept, &holders, length);
        }
        Ok(matches)
    }

    fn add(
        &mut self,
        snapshot: &Snapshot,
        concept: &Concept,
        holders: &[(ChunkId, Counts)],
        total_length: f32,
    ) {
        let by_file = || holders.chunk_by(|a, b| snapshot.file_of(a.0) == snapshot.file_of(b.0));
        let file_weight = concept.emphasis * rarity(by_file().count(), self.files.len());
        let mix = k("idfmix", 0.0);
        let weight =
            (1.0 - mix) * concept.emphasis * rarity(holders.len(), self.chunks.len()) + mix * file_weight;
        self.weights.push(if holders.is_empty() { 0.0 } else { weight });
        let usual_chunk = total_length / self.chunks.len() as f32;
        let usual_file = total_length / self.files.len() as f32;
        let (k1, b, wn, wo, wd, fk1, fb) = (
            k("k1", 1.2),
            k("b", 0.6),
            k("wn", 3.0),
            k("wo", 1.0),
            k("wd", 0.5),
            k("fk1", 2.0),
            k("fb", 0.6),
        );
        let (wp, fwn) = (k("wp", 1.0), k("fwn", 2.0));
        for group in by_file() {
            let file: FileId = snapshot.file_of(group[0].0);
            let path = group[0].1;
            let (mut in_file, mut in_names) = (0.0, 0.0);
            for &(chunk, counts) in group {
                let lengths = snapshot.lengths(chunk);
                let body = counts.body / (1.0 - b + b * lengths.body as f32 / usual_chunk);
                let doc = counts.doc / (0.5 + 0.5 * lengths.doc as f32 / 20.0);
                let name = counts.name.min(1.0);
                let count =
                    body + wn * name + wo * counts.owner.min(1.0) + wd * doc + wp * path.stem.min(1.0);
                let found = &mut self.chunks[chunk];
                found.score += weight * saturated(count, k1);
                if !concept.joined {
                    found.covered += weight * (counts.body + counts.owner).min(1.0);
                }
                found.named += name / lengths.name.max(1) as f32;
                found.name_mass += weight * name.max(0.5 * counts.owner.min(1.0));
                found.doc += weight * saturated(doc, 1.0);
                in_file += counts.body;
                in_names += name;
            }
            let length = snapshot.files()[file].length as f32;
            let found = &mut self.files[file];
            found.score += file_weight
                * saturated((in_file + fwn * in_names) / (1.0 - fb + fb * length / usual_file), fk1);
            found.covered += file_weight * in_file.min(1.0);
            found.names += file_weight * saturated(in_names, 1.0);
            found.stem += weight * path.stem.min(1.0);
            found.stem_words += path.stem.min(1.0) * if concept.compound { 2.0 } else { 1.0 };
            found.folder += weight * path.folder.min(1.0);
        }
    }
}

/// The chunks that have a concept in any spelling, in order.
fn occurrences(snapshot: &Snapshot, concept: &Concept) -> Result<Vec<(ChunkId, Counts)>, Error> {
    type Slot = fn(&mut Counts) -> &mut f32;
    let fields: [(Field, Slot); 6] = [
        (Field::Body, |counts| &mut counts.body),
        (Field::Name, |counts| &mut counts.name),
        (Field::Owner, |counts| &mut counts.owner),
        (Field::Doc, |counts| &mut counts.doc),
        (Field::Stem, |counts| &mut counts.stem),
        (Field::Folder, |counts| &mut counts.folder),
    ];
    let variants = concept.variants.iter().map(|(term, sureness)| (term, *sureness));
    let mut postings = Vec::new();
    for (term, sureness) in [(&concept.term, 1.0)].into_iter().chain(variants) {
        for (place, (field, _)) in fields.iter().enumerate() {
            snapshot.postings(*field, term, |chunk, count| {
                postings.push((chunk as u32, place as u8, count as f32 * sureness))
            })?;
        }
    }
    // Stable, so that sums are made in one order whatever the segments are.
    postings.sort_by_key(|(chunk, ..)| *chunk);
    let merged = postings.chunk_by(|a, b| a.0 == b.0).map(|group| {
        let mut counts = Counts::default();
        for &(_, place, count) in group {
            *fields[place as usize].1(&mut counts) += count;
        }
        (group[0].0 as ChunkId, counts)
    });
    Ok(merged.collect())
}

impl Snapshot {
    /// The words of a question that search looks for, each with its rarity and the number of files
    /// that have it in their text or their path.
    pub fn survey(&self, question: &str) -> Result<Vec<Keyword>, Error> {
        let mut keywords = Vec::new();
        for (word, term) in inquest_words::keywords(question) {
            let mut files = Vec::new();
            for field in [Field::Body, Field::Stem, Field::Folder] {
                self.postings(field, &term, |chunk, _| files.push(self.file_of(chunk)))?;
            }
            files.sort_unstable();
            files.dedup();
            let weight = rarity(files.len(), self.files().len()).into();
            keywords.push(Keyword { text: word.text.to_owned(), term, weight, files: files.len() as u32 });
        }
        Ok(keywords)
    }
}
