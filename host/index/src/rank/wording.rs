//! The features that come from the index's counts of the question's words, and from a file's path.

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::features::Feature;
use super::file_names::Spellings;

/// How many chunks after a file's best count for it.
const MORE_CHUNKS: usize = 3;

pub fn add(candidates: &mut Candidates) {
    let Candidates { snapshot, matches, concepts, chunks, .. } = candidates;
    let spellings = Spellings::new(concepts, &matches.weights);
    let mut of_files = FxHashMap::default();
    for found in chunks.values_mut() {
        let (spelt, more_chunks) = *of_files.entry(found.file).or_insert_with(|| {
            let mut scores: Vec<f32> =
                snapshot.chunks_of(found.file).map(|chunk| matches.chunks[chunk].score).collect();
            scores.sort_unstable_by(|a, b| b.total_cmp(a));
            let more_chunks: f32 = scores.iter().skip(1).take(MORE_CHUNKS).sum();
            (spellings.of(&snapshot.files()[found.file].path), more_chunks)
        });
        let (chunk, file) = (matches.chunks[found.chunk], matches.files[found.file]);
        let values = [
            (Feature::Chunk, chunk.score),
            (Feature::ChunkWithinFile, chunk.within_file),
            (Feature::BestOfFile, chunk.score / file.best_chunk.max(f32::MIN_POSITIVE)),
            (Feature::Covered, chunk.covered),
            (Feature::ChunkByTitle, chunk.by_title),
            (Feature::ChunkByCode, chunk.by_code),
            (Feature::BestChunk, file.best_chunk),
            (Feature::MoreChunks, more_chunks),
            (Feature::File, file.score),
            (Feature::FileCovered, file.covered),
            (Feature::FileNames, file.in_names),
            (Feature::FileByTitle, file.by_title),
            (Feature::FileByCode, file.by_code),
            (Feature::Topic, file.topic),
            (Feature::Folder, file.folder),
            (Feature::FileName, spelt.share * spelt.weight),
            (Feature::FileNameShare, spelt.share),
            (Feature::FileNameByTitle, spelt.share * spelt.title_weight),
        ];
        values.into_iter().for_each(|(feature, value)| found.features[feature] = value);
    }

    use Feature::*;
    for feature in [Chunk, ChunkWithinFile, Covered, ChunkByTitle, ChunkByCode, BestChunk, MoreChunks] {
        candidates.scale_to_best(feature, 0.0);
    }
    for feature in [File, FileCovered, FileByTitle, FileByCode, Topic] {
        candidates.scale_to_best(feature, 0.0);
    }
    // A name that has only a common word of the question must not get full marks for it.
    let heaviest = candidates.matches.heaviest();
    for feature in [FileNames, Folder, FileName, FileNameByTitle] {
        candidates.scale_to_best(feature, heaviest);
    }
}
