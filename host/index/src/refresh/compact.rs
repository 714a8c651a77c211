//! Chooses the segments that a refresh writes again, so that they stay few and mostly live.

use inquest_search::store::manifest::Manifest;

/// How many segments that are not full may exist before the smallest are merged.
const MOST_PARTIAL_SEGMENTS: usize = 6;

/// The segments to give up. Their live files move into the refresh's new segment.
pub fn retiring(kept: &Manifest) -> Vec<u64> {
    let mut retiring = Vec::new();
    let mut partial = Vec::new();
    for segment in &kept.segments {
        let live: u32 =
            kept.files.iter().filter(|file| file.segment == segment.id).map(|file| file.chunks).sum();
        if live <= segment.documents / 2 {
            retiring.push(segment.id);
        } else if !segment.full {
            partial.push((live, segment.id));
        }
    }
    if partial.len() >= MOST_PARTIAL_SEGMENTS {
        partial.sort_unstable();
        // Only segments of like size are merged, so a chunk is seldom written again.
        let mut merged = 0;
        for (place, (live, id)) in partial.into_iter().enumerate() {
            if place >= 2 && live > 2 * merged {
                break;
            }
            merged += live;
            retiring.push(id);
        }
    }
    retiring
}
