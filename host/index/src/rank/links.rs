//! Spreads relevance from the best matches to the files that they call and import.

use std::collections::BTreeMap;

use super::candidates::{Candidates, RelevantChunk};
use super::model::Feature;
use crate::snapshot::{ChunkId, FileId};
use crate::store::schema::Field;
use crate::{Error, Purpose, Snapshot};

/// How many files, and how many chunks of each, pass relevance on.
const SEED_FILES: usize = 5;
const SEED_CHUNKS: usize = 3;
/// How much more a file with a higher rough rank passes on.
const SHARPNESS: f32 = 3.0;
/// A name that more files than this define says nothing about which is meant.
const MOST_DEFINING_FILES: usize = 6;
/// Of the names that one chunk uses.
const MOST_NAMES: usize = 60;
/// The relevance that a chunk gains by being called.
const CALLED_BOOST: f32 = 0.1;

/// One of the best matches, which passes relevance on.
struct Seed {
    file: FileId,
    /// The best first.
    chunks: Vec<RelevantChunk>,
    weight: f32,
}

/// What a seed uses of another file.
struct Usage {
    /// Grows with the number of names that it uses, and with the relevance of the chunks that use them.
    amount: f32,
    first_definition: ChunkId,
}

/// `shortlist` has files with their rough ranks, the highest first.
pub fn add(candidates: &mut Candidates, shortlist: &[(FileId, f32)]) -> Result<(), Error> {
    let seeds = seeds(candidates, shortlist);
    let total_weight: f32 = seeds.iter().map(|seed| seed.weight).sum();
    for seed in seeds {
        let share = seed.weight / total_weight;
        let imports = candidates.snapshot.imports_of(seed.file)?;
        for (file, usage) in files_used_by(candidates.snapshot, &seed, &imports)? {
            if let Some(found) = candidates.entry(file) {
                found.features[Feature::Called] += share * usage.amount / (1.0 + usage.amount);
                found.boost(usage.first_definition, CALLED_BOOST * share);
            }
        }
        for file in imports {
            candidates.files.entry(file).and_modify(|found| found.features[Feature::Imported] += share);
        }
    }
    Ok(())
}

fn seeds(candidates: &mut Candidates, shortlist: &[(FileId, f32)]) -> Vec<Seed> {
    let Some(&(_, best_rank)) = shortlist.first() else { return Vec::new() };
    let mut seeds = Vec::new();
    for &(file, rank) in shortlist.iter().take(SEED_FILES) {
        let Some(found) = candidates.files.get_mut(&file) else { continue };
        found.sort_chunks();
        let chunks = found.chunks.iter().take(SEED_CHUNKS).copied().collect();
        seeds.push(Seed { file, chunks, weight: ((rank - best_rank) * SHARPNESS).exp() });
    }
    seeds
}

/// The other source files that define the names in a seed's chunks.
fn files_used_by(
    snapshot: &Snapshot,
    seed: &Seed,
    imports: &[FileId],
) -> Result<BTreeMap<FileId, Usage>, Error> {
    let mut used = BTreeMap::new();
    for chunk in seed.chunks.iter().filter(|chunk| chunk.relevance > 0.0) {
        let weight = (chunk.relevance / seed.chunks[0].relevance).powi(2);
        let references = snapshot.record(chunk.id)?.references;
        let mut names: Vec<&str> = references.split_whitespace().collect();
        names.sort_unstable();
        names.dedup();
        for name in names.into_iter().take(MOST_NAMES) {
            let definitions = likely_definitions(snapshot, name, seed.file, imports)?;
            for &definition in &definitions {
                let unused = Usage { amount: 0.0, first_definition: definition };
                used.entry(snapshot.file_of(definition)).or_insert(unused).amount +=
                    weight / definitions.len() as f32;
            }
        }
    }
    used.remove(&seed.file);
    Ok(used)
}

/// One definition of a name for each source file that `user` may mean. Its own file and those that it
/// imports rule the others out.
fn likely_definitions(
    snapshot: &Snapshot,
    name: &str,
    user: FileId,
    imports: &[FileId],
) -> Result<Vec<ChunkId>, Error> {
    let mut definitions = snapshot.chunks_with(Field::Defines, name)?;
    definitions.retain(|&chunk| snapshot.purpose(chunk) == Purpose::Source);
    definitions.dedup_by_key(|chunk| snapshot.file_of(*chunk));
    let is_visible =
        |chunk: &ChunkId| snapshot.file_of(*chunk) == user || imports.contains(&snapshot.file_of(*chunk));
    if definitions.iter().any(is_visible) {
        definitions.retain(is_visible);
    }
    Ok(if definitions.len() <= MOST_DEFINING_FILES { definitions } else { Vec::new() })
}
