//! The feature of the files that have a chunk whose vector is near the question's.

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::model::Feature;
use crate::Query;

/// Unrelated texts reach this cosine, so a file with no word of the question needs more.
pub const UNRELATED: f32 = 0.35;
/// The relevance that a chunk gains by having the nearest vector.
const NEAREST_BOOST: f32 = 0.5;

/// While only a share of the chunks have vectors, the feature counts for that share. A file may then lack
/// a near vector only because it has none yet, so it is credited with some of its best chunk's text score.
pub fn add(candidates: &mut Candidates, query: &Query) {
    let coverage = if query.vector_coverage > 0.0 { query.vector_coverage.min(1.0) } else { return };
    let cosines: FxHashMap<u64, f32> =
        query.similar.iter().copied().filter(|(_, cosine)| cosine.is_finite()).collect();
    if cosines.is_empty() {
        return;
    }
    let nearest = cosines.values().copied().fold(UNRELATED, f32::max);
    let farthest = cosines.values().copied().fold(nearest - 0.1, f32::min);
    for chunk in 0..candidates.snapshot.chunk_count() {
        let Some(&cosine) = cosines.get(&candidates.snapshot.key(chunk)) else { continue };
        let file = candidates.snapshot.file_of(chunk);
        let nearness =
            coverage * candidates.role_weight(chunk).min(1.0) * (cosine - farthest) / (nearest - farthest);
        if (cosine >= UNRELATED || candidates.files.contains_key(&file))
            && let Some(found) = candidates.entry(file)
        {
            found.features.raise(Feature::Meaning, nearness);
            found.boost(chunk, NEAREST_BOOST * nearness);
        }
    }
    for found in candidates.files.values_mut() {
        found.features.raise(Feature::Meaning, coverage * (1.0 - coverage) * found.features[Feature::Chunk]);
    }
}
