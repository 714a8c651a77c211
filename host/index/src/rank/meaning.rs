//! Fuses the nearest vectors into the ranking, by score.

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::model::Cue;
use crate::Query;

/// Unrelated texts reach this cosine, so a file with no word of the question needs more.
pub const UNRELATED: f32 = 0.35;
/// Among a file's chunks, the worth of having the nearest vector.
const NEAREST: f32 = 0.5;

/// While vectors are partial they count for that share only, and a file with no near vector, which
/// may just not have one yet, is credited with what its words suggest.
pub fn add(all: &mut Candidates, query: &Query) {
    let coverage = if query.vector_coverage > 0.0 { query.vector_coverage.min(1.0) } else { return };
    let cosines: FxHashMap<u64, f32> =
        query.similar.iter().copied().filter(|near| near.1.is_finite()).collect();
    if cosines.is_empty() {
        return;
    }
    let nearest = cosines.values().copied().fold(UNRELATED, f32::max);
    let farthest = cosines.values().copied().fold(nearest - 0.1, f32::min);
    for chunk in 0..all.snapshot.chunk_count() {
        let Some(&cosine) = cosines.get(&all.snapshot.key(chunk)) else { continue };
        let file = all.snapshot.file_of(chunk);
        let nearness =
            coverage * all.readability(chunk).min(1.0) * (cosine - farthest) / (nearest - farthest);
        if (cosine >= UNRELATED || all.files.contains_key(&file))
            && let Some(found) = all.entry(file)
        {
            found.cues.raise(Cue::Meaning, nearness);
            found.favour(chunk, NEAREST * nearness);
        }
    }
    for found in all.files.values_mut() {
        found.cues.raise(Cue::Meaning, coverage * (1.0 - coverage) * found.cues[Cue::Chunk]);
    }
}
