//! The features that come from the index's counts of the question's words, and from a file's path.

use inquest_question::Part;
use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::features::Feature;
use super::spelling::Spellings;
use crate::files::module_stem;
use crate::snapshot::FileId;

/// How many chunks after a file's best count for it.
const MORE_CHUNKS: usize = 3;

pub fn add(candidates: &mut Candidates, file_names: &FxHashMap<FileId, String>) {
    let Candidates { snapshot, question, matches, concepts, chunks, .. } = candidates;
    let spellings = Spellings::new(concepts, &matches.weights);
    let written = question.parts.iter().filter(|(part, _)| *part != Part::Log);
    let written = written.map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n");
    let mut heads = FxHashMap::<(FileId, String), f32>::default();
    for found in chunks.values() {
        let score = heads.entry((found.file, found.record.name.clone())).or_default();
        *score = score.max(matches.chunks[found.chunk].score);
    }
    let mut of_files = FxHashMap::default();
    for found in chunks.values_mut() {
        let (spelt, is_written, more_chunks) = *of_files.entry(found.file).or_insert_with(|| {
            let mut scores: Vec<f32> =
                snapshot.chunks_of(found.file).map(|chunk| matches.chunks[chunk].score).collect();
            scores.sort_unstable_by(|a, b| b.total_cmp(a));
            let more_chunks: f32 = scores.iter().skip(1).take(MORE_CHUNKS).sum();
            let stem = module_stem(&snapshot.files()[found.file].path);
            (spellings.of(&file_names[&found.file]), is_written_in(&written, stem), more_chunks)
        });
        let (chunk, file) = (matches.chunks[found.chunk], matches.files[found.file]);
        let (owner, name) = found.owner_and_name();
        let of_head = heads.get(&(found.file, owner.to_owned())).filter(|_| !owner.is_empty());
        let values = [
            (Feature::OwnerChunk, of_head.copied().unwrap_or_default()),
            (Feature::NameSpelt, spellings.of(name).share),
            (Feature::RareFileName, file.name),
            (Feature::RareFileNameByTitle, file.name_by_title),
            (Feature::WrittenFileName, f32::from(is_written)),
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
    let best_chunk = chunks.values().map(|found| found.features[Chunk]).fold(0.0, f32::max);
    candidates.scale_to_best(OwnerChunk, best_chunk);
    for feature in [Chunk, ChunkWithinFile, Covered, ChunkByTitle, ChunkByCode, BestChunk, MoreChunks] {
        candidates.scale_to_best(feature, 0.0);
    }
    for feature in [File, FileCovered, FileByTitle, FileByCode, Topic] {
        candidates.scale_to_best(feature, 0.0);
    }
    // A name that has only a common word of the question must not get full marks for it.
    let heaviest = candidates.matches.heaviest();
    for feature in [FileNames, Folder, FileName, FileNameByTitle, RareFileName, RareFileNameByTitle] {
        candidates.scale_to_best(feature, heaviest);
    }
}

/// Whether a text has a name of several words, such as `no-empty` or `CartLine`, and not as part of a longer one.
fn is_written_in(text: &str, name: &str) -> bool {
    let has_several_words = name.chars().skip(1).any(|c| c.is_uppercase() || c == '-' || c == '_');
    let in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let stands_alone =
        |at: usize| !text[..at].ends_with(in_name) && !text[at + name.len()..].starts_with(in_name);
    has_several_words && text.match_indices(name).any(|(at, _)| stands_alone(at))
}
