//! The feature of the chunks whose vectors are near the question's.

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::features::Feature;
use crate::{Error, Query};

/// Unrelated texts reach this cosine, so a chunk with no word of the question needs more.
pub const UNRELATED: f32 = 0.35;
/// How many of the nearest chunks become candidates for that alone.
const MOST_ADDED: usize = 20;

/// While only a share of the chunks have vectors, the feature counts for that share.
pub fn add(candidates: &mut Candidates, query: &Query) -> Result<(), Error> {
    let coverage = coverage(query);
    let cosines: FxHashMap<u64, f32> =
        query.similar.iter().copied().filter(|(_, cosine)| cosine.is_finite()).collect();
    if coverage == 0.0 || cosines.is_empty() {
        return Ok(());
    }
    let snapshot = candidates.snapshot;
    let nearest = cosines.values().copied().fold(UNRELATED, f32::max);
    let farthest = cosines.values().copied().fold(nearest - 0.1, f32::min);
    let kept =
        (0..snapshot.chunk_count()).filter_map(|chunk| Some((chunk, *cosines.get(&snapshot.key(chunk))?)));
    let mut near: Vec<_> = kept.filter(|(chunk, _)| candidates.keeps(snapshot.file_of(*chunk))).collect();
    near.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (place, (chunk, cosine)) in near.into_iter().enumerate() {
        let is_near_enough = cosine >= UNRELATED && place < MOST_ADDED.max(query.limit);
        if is_near_enough || candidates.chunks.contains_key(&chunk) {
            candidates.raise(
                chunk,
                Feature::Meaning,
                coverage * (cosine - farthest) / (nearest - farthest),
            )?;
        }
    }
    Ok(())
}

/// A chunk may lack a near vector only because it has none yet, so it is credited with some of its text score.
pub fn credit_those_without_vectors(candidates: &mut Candidates, query: &Query) {
    let share = if query.similar.is_empty() { 0.0 } else { coverage(query) * (1.0 - coverage(query)) };
    for found in candidates.chunks.values_mut() {
        found.features.raise(Feature::Meaning, share * found.features[Feature::Chunk].min(1.0));
    }
}

fn coverage(query: &Query) -> f32 {
    if query.vector_coverage > 0.0 { query.vector_coverage.min(1.0) } else { 0.0 }
}
