//! Judges how well a hit meets its question by itself, so that scores compare between questions.

use super::candidates::{Candidate, Candidates};
use super::features::Feature;
use super::meaning::UNRELATED;
use crate::Query;

/// What a word counts for when it is in the hit's file but not in its chunk.
const ELSEWHERE_IN_FILE: f32 = 0.25;

/// From 0 to 1. Each kind of evidence takes away its share of the doubt that the others leave.
pub fn strength(candidates: &Candidates, query: &Query, found: &Candidate) -> f32 {
    let Candidate { chunk, features, .. } = found;
    let share = share_of_question(candidates, found);
    let share_of_name = candidates.matches.chunks[*chunk].named.min(1.0);
    let in_report = features[Feature::ReportedPlace].max(features[Feature::ReportedQuotation]);
    let pointed_at =
        features[Feature::Place].max(features[Feature::Symbol]).max(features[Feature::Quotation]);

    let by_words = share * (0.7 + 0.2 * share_of_name);
    let by_pointing = 0.9 * pointed_at.max(0.5 * in_report);
    let by_definition = 0.4 * features[Feature::Defines] * share.sqrt();
    let by_meaning = (cosine(query, candidates.snapshot.key(*chunk)) - UNRELATED + 0.1).clamp(0.0, 0.45);
    let doubt: f32 =
        [by_words, by_pointing, by_definition, by_meaning].iter().map(|evidence| 1.0 - evidence).product();
    (1.0 - doubt).clamp(0.01, 1.0)
}

/// From 0 to 1: how much of the question's words a chunk has, by their weight.
fn share_of_question(candidates: &Candidates, found: &Candidate) -> f32 {
    let Candidates { question, matches, .. } = candidates;
    // A word that the repository lacks counts against the hit as the rarest word would count for it.
    let rarest = matches.weight(1, 1);
    let concepts = question.concepts.iter().zip(&matches.weights).filter(|(concept, _)| !concept.joined);
    let weights =
        concepts.map(|(concept, &weight)| if weight > 0.0 { weight } else { concept.emphasis * rarest });
    // No one chunk has all the words of a long question.
    let expected = weights.sum::<f32>() * (1.0 - 0.5 * question.wordiness);
    let in_chunk = matches.chunks[found.chunk].covered;
    let covered = in_chunk + ELSEWHERE_IN_FILE * (matches.files[found.file].covered - in_chunk);
    (covered / expected.max(f32::MIN_POSITIVE)).min(1.0)
}

/// 0 for a chunk whose vector is not among those near the question's.
fn cosine(query: &Query, key: u64) -> f32 {
    let near = query.similar.iter().find(|(other, cosine)| *other == key && cosine.is_finite());
    near.map_or(0.0, |(_, cosine)| *cosine)
}
