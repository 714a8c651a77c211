//! Judges how well a hit meets its question by itself, so that scores compare between questions.

use super::candidates::{Candidate, Candidates};
use super::meaning::UNRELATED;
use super::model::Cue;
use crate::Query;
use crate::snapshot::ChunkId;

/// What a word counts for when it is in the hit's file but not in its chunk.
const ELSEWHERE_IN_FILE: f32 = 0.25;

/// From 0 to 1. Each kind of evidence takes away its share of the doubt that the others leave.
pub fn strength(all: &Candidates, query: &Query, file: &Candidate, chunk: ChunkId) -> f32 {
    let (question, found, cues) = (all.question, all.matches.chunks[chunk], &file.cues);
    // A word that the repository lacks counts against the hit as the rarest word would count for it.
    let unheard_of = all.matches.weight(1, 1);
    let concepts = question.concepts.iter().zip(&all.matches.weights).filter(|(concept, _)| !concept.joined);
    let weights =
        concepts.map(|(concept, &weight)| if weight > 0.0 { weight } else { concept.emphasis * unheard_of });
    // No one chunk has all the words of a long question.
    let expected = weights.sum::<f32>() * (1.0 - 0.5 * question.wordiness);
    let covered = found.covered + ELSEWHERE_IN_FILE * (all.matches.files[file.file].covered - found.covered);
    let share = (covered / expected.max(f32::MIN_POSITIVE)).min(1.0);

    let key = all.snapshot.key(chunk);
    let cosine =
        query.similar.iter().find(|near| near.0 == key && near.1.is_finite()).map_or(0.0, |near| near.1);
    // What the question points at is the file's best chunk.
    let pointed = f32::from(file.chunks[0].0 == chunk);
    let evidence = [
        share * (0.7 + 0.2 * found.named.min(1.0)),
        0.9 * pointed * cues[Cue::Place].max(cues[Cue::Symbol]).max(cues[Cue::Quotation]),
        0.4 * pointed * cues[Cue::Defines] * share.sqrt(),
        (cosine - UNRELATED + 0.1).clamp(0.0, 0.45),
    ];
    (1.0 - evidence.iter().map(|sureness| 1.0 - sureness).product::<f32>()).clamp(0.01, 1.0)
}
