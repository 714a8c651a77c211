//! Chooses the chunks that are worth a closer look, by a rough rank that uses none of the fitted weights.

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::spelling::Spellings;
use crate::files::module_stem;
use crate::snapshot::{ChunkId, FileId};
use crate::store::record::Role;
use crate::{Error, Purpose, Query};

/// The chunks that are taken for their own rank, and the most that one file gives of those.
const CHUNKS: usize = 48;
const CHUNKS_OF_A_FILE: usize = 10;
/// The files that each give their best chunk.
const FILES: usize = 30;
/// Tests are taken even when they are not wanted, since they lead to the code that they test.
const TESTS: usize = 5;
/// Only the files with the best text or names have their chunks ranked.
const FILES_RANKED: usize = 300;

/// A chunk and its rough rank, which is about 2 for the best.
pub type Ranked = (ChunkId, f32);

/// Adds them to the candidates, and returns them with the best first.
pub fn add(candidates: &mut Candidates, query: &Query) -> Result<Vec<Ranked>, Error> {
    let snapshot = candidates.snapshot;
    let mut taken = Vec::new();
    let mut of_file = FxHashMap::<FileId, usize>::default();
    let mut tests = 0;
    let mut spare = Vec::new();
    for (chunk, rank) in ranked(candidates, FILES_RANKED.max(query.limit)) {
        let files = of_file.len();
        let earlier = of_file.get(&snapshot.file_of(chunk)).copied().unwrap_or_default();
        let is_test = snapshot.purpose(chunk) == Purpose::Test;
        if (taken.len() < CHUNKS && earlier < CHUNKS_OF_A_FILE)
            || (earlier == 0 && files < FILES)
            || (is_test && tests < TESTS)
        {
            *of_file.entry(snapshot.file_of(chunk)).or_default() += 1;
            tests += usize::from(is_test);
            taken.push((chunk, rank));
        } else {
            spare.push(chunk);
        }
    }
    for (chunk, _) in &taken {
        candidates.add(*chunk)?;
    }
    // A query may ask for more hits than that.
    let per_file = query.per_file.unwrap_or(usize::MAX);
    let mut hits: usize = of_file.values().map(|chunks| per_file.min(*chunks)).sum();
    for chunk in spare {
        if hits >= query.limit {
            break;
        }
        let earlier = of_file.entry(snapshot.file_of(chunk)).or_default();
        if *earlier < per_file {
            *earlier += 1;
            hits += 1;
            candidates.add(chunk)?;
        }
    }
    Ok(taken)
}

/// The matching chunks of the best files, the best first.
fn ranked(candidates: &Candidates, most_files: usize) -> Vec<Ranked> {
    let Candidates { snapshot, matches, .. } = candidates;
    let matching = (0..matches.files.len()).filter(|&file| matches.files[file].has_any_word);
    let kept: Vec<FileId> = matching.filter(|&file| candidates.keeps(file)).collect();
    let welcome = |file: FileId| candidates.welcome(snapshot.chunks_of(file).start);
    let best = |score: &dyn Fn(FileId) -> f32| {
        kept.iter().map(|&file| score(file) * welcome(file)).fold(f32::MIN_POSITIVE, f32::max)
    };
    let best_chunk = best(&|file| matches.files[file].best_chunk);
    let best_file = best(&|file| matches.files[file].score);
    let spellings = Spellings::new(&candidates.concepts, &matches.weights);
    let of_file = |file: FileId| {
        let spelt = spellings.of(module_stem(&snapshot.files()[file].path));
        let by_name = spelt.share * (spelt.weight / matches.heaviest()).min(1.0);
        let by_name = by_name.max((matches.files[file].name / matches.heaviest()).min(1.0));
        0.6 * matches.files[file].score / best_file + 0.4 * by_name
    };
    let with_best_chunk =
        |&(file, rank): &(FileId, f32)| (rank + matches.files[file].best_chunk / best_chunk) * welcome(file);
    let mut files: Vec<(FileId, f32)> = kept.iter().map(|&file| (file, of_file(file))).collect();
    files.sort_by_cached_key(|file| std::cmp::Reverse(with_best_chunk(file).to_bits()));

    let mut chunks = Vec::new();
    for (file, of_file) in files.into_iter().take(most_files) {
        let has_only_its_path = matches.files[file].best_chunk == 0.0;
        for chunk in snapshot.chunks_of(file).take(if has_only_its_path { 1 } else { usize::MAX }) {
            let found = matches.chunks[chunk];
            if found.score > 0.0 || has_only_its_path {
                let role = if snapshot.role(chunk) == Role::Preamble { 0.7 } else { 1.0 };
                let own = role * found.score / best_chunk + 0.15 * found.named.min(1.0);
                chunks.push((chunk, (own + of_file) * candidates.welcome(chunk)));
            }
        }
    }
    chunks.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    chunks
}
