//! Ranks files by a small linear model, and the chunks within each file by how well they match.

mod candidates;
mod filter;
mod links;
mod matches;
mod model;
mod places;
mod question;
pub mod tuning;
mod variants;
mod wording;

use candidates::{Candidate, Candidates};
use model::{CUES, Cue};
use question::Question;

use crate::snapshot::ChunkId;
use crate::{Chunk, Error, Snapshot};

pub(crate) fn k(name: &str, default: f32) -> f32 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::var("KNOBS")
            .unwrap_or_default()
            .split(',')
            .filter_map(|p| p.split_once('='))
            .map(|(a, b)| (a.to_owned(), b.parse().unwrap()))
            .collect()
    });
    KNOBS.iter().find(|knob| knob.0 == name).map_or(default, |knob| knob.1)
}

/// What a chunk loses against its file's best: for matching half as well, and for each one before it.
const WEAKER_CHUNK: f32 = 4.0;
const LATER_CHUNK: f32 = 0.5;
/// A hit this many points behind the first scores 1/e of it.
const SCORE_SCALE: f32 = 8.0;

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Plain text: no character has a special meaning.
    pub text: String,
    pub limit: usize,
    /// Keeps files under one of these folders or matching one of these globs. Empty keeps all.
    pub paths: Vec<String>,
    /// Keeps files in one of these languages, given by name or extension. Empty keeps all.
    pub languages: Vec<String>,
    pub per_file: Option<usize>,
    /// The keys of the chunks whose vectors are nearest the question's, with their cosines.
    pub similar: Vec<(u64, f32)>,
    /// The share of chunks that have a vector so far.
    pub vector_coverage: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub chunk: Chunk,
    /// From 0 to 1, and comparable between questions.
    pub score: f64,
    /// Why it ranks where it does, the weightiest first. Hits are in the order of their sums.
    pub signals: Vec<Signal>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Signal {
    pub name: &'static str,
    /// The points that it adds or takes away.
    pub value: f64,
    pub detail: String,
}

struct Ranked<'a> {
    file: &'a Candidate,
    chunk: ChunkId,
    points: f32,
    /// The points that it is behind its file's best chunk.
    behind: f32,
}

impl Snapshot {
    /// The chunks that best match, the best first. Nothing, if nothing has to do with the question.
    pub fn search(&self, query: &Query) -> Result<Vec<Hit>, Error> {
        let question = Question::new(&query.text);
        let candidates = Candidates::gather(self, query, &question)?;
        let mut ranked = Vec::new();
        for file in candidates.files.values() {
            let points = file.cues.score(question.wordiness);
            let most = query.per_file.unwrap_or(usize::MAX).min(query.limit);
            // What the question points at is one chunk, and the file's other chunks do not share in it.
            let pointed: f32 = [Cue::Symbol, Cue::Quotation]
                .map(|cue| file.cues[cue] * CUES[cue as usize].short)
                .iter()
                .sum();
            for (place, &(chunk, worth)) in file.chunks.iter().take(most).enumerate() {
                let weaker =
                    if place == 0 { 0.0 } else { 1.0 - worth / file.chunks[0].1.max(f32::MIN_POSITIVE) };
                let behind = (2.0 * WEAKER_CHUNK + pointed) * weaker + LATER_CHUNK * place as f32;
                ranked.push(Ranked { file, chunk, points: points - behind, behind });
            }
        }
        ranked.sort_by(|a, b| b.points.total_cmp(&a.points).then(a.chunk.cmp(&b.chunk)));
        let Some(first) = ranked.first() else { return Ok(Vec::new()) };
        let strength = strength(&candidates, query, first);
        let hit = |found: &Ranked| {
            let score = strength * ((found.points - first.points) / SCORE_SCALE).exp();
            Ok(Hit {
                chunk: self.chunk(found.chunk)?,
                score: score.into(),
                signals: signals(found, &question),
            })
        };
        ranked.iter().take(query.limit).map(hit).collect()
    }
}

/// From 0 to 1: how well the first hit answers, judged by itself and not against the others.
fn strength(candidates: &Candidates, query: &Query, first: &Ranked) -> f32 {
    let Candidates { snapshot, question, matches, .. } = candidates;
    let unheard_of = matches::rarity(0, snapshot.chunk_count());
    let weights = question.concepts.iter().zip(&matches.weights).filter(|(concept, _)| !concept.joined);
    let asked: f32 = weights.map(|(_, &weight)| if weight > 0.0 { weight } else { unheard_of }).sum();
    let (chunk, cues) = (matches.chunks[first.chunk], &first.file.cues);
    let covered = chunk.covered.max(matches.files[first.file.file].stem);
    // No one chunk has all the words of a long question.
    let share = (covered / (asked * (1.0 - 0.5 * question.wordiness)).max(f32::MIN_POSITIVE)).min(1.0);
    let words = share * (0.7 + 0.2 * chunk.named.min(1.0));
    let key = snapshot.key(first.chunk);
    let cosine =
        query.similar.iter().find(|(other, _)| *other == key).map_or(0.0, |(_, cosine)| cosine.min(0.7));
    let pointed = cues[Cue::Place].max(cues[Cue::Symbol]).max(cues[Cue::Quotation]);
    let doubts =
        [words, 0.9 * pointed, 0.4 * cues[Cue::Defines], (cosine - 0.25).max(0.0)].map(|sure| 1.0 - sure);
    (1.0 - doubts.iter().product::<f32>()).clamp(0.01, 1.0)
}

fn signals(found: &Ranked, question: &Question) -> Vec<Signal> {
    let of_file = found
        .file
        .cues
        .0
        .iter()
        .zip(CUES)
        .map(|(value, cue)| (cue.name, value * cue.weight(question.wordiness), cue.detail));
    let mut signals: Vec<Signal> = of_file
        .chain([("lesser-chunk", -found.behind, "another chunk of the file matches better")])
        .filter(|(_, points, _)| *points != 0.0)
        .map(|(name, points, detail)| Signal { name, value: points.into(), detail: detail.to_owned() })
        .collect();
    signals.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
    signals
}
