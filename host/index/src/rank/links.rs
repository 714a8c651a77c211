//! Spreads relevance from the best matches along their references and imports.

use std::collections::BTreeMap;

use super::candidates::Candidates;
use super::model::Cue;
use crate::snapshot::{ChunkId, FileId};
use crate::store::schema::Field;
use crate::{Error, Purpose, Snapshot};

/// How many files, and how many chunks of each, pass relevance on.
const SEED_FILES: usize = 5;
const SEED_CHUNKS: usize = 3;
/// How much more a more promising file passes on.
const SHARPNESS: f32 = 3.0;
/// A name that more files than this define says nothing about which is meant.
const MOST_HOMES: usize = 6;
const MOST_NAMES: usize = 60;
/// Among a file's chunks, the worth of being called.
const CALLED: f32 = 0.1;

/// `shortlist` has files with their promise, the highest first.
pub fn add(all: &mut Candidates, shortlist: &[(FileId, f32)]) -> Result<(), Error> {
    let mut seeds = Vec::new();
    for &(file, promise) in shortlist.iter().take(SEED_FILES) {
        let Some(found) = all.files.get_mut(&file) else { continue };
        found.sort_chunks();
        let chunks: Vec<_> = found.chunks.iter().take(SEED_CHUNKS).copied().collect();
        seeds.push((file, chunks, ((promise - shortlist[0].1) * SHARPNESS).exp()));
    }
    let total: f32 = seeds.iter().map(|(.., odds)| odds).sum();
    for (seed, chunks, odds) in seeds {
        let (share, imports) = (odds / total, all.snapshot.imports_of(seed)?);
        for (file, (calls, chunk)) in called(all.snapshot, seed, &chunks, &imports)? {
            if let Some(found) = all.entry(file) {
                found.cues[Cue::Called] += share * calls / (1.0 + calls);
                found.favour(chunk, CALLED * share);
            }
        }
        for file in imports {
            all.files.entry(file).and_modify(|found| found.cues[Cue::Imported] += share);
        }
    }
    Ok(())
}

/// The other source files that define what some chunks use: how much each, and one such definition.
fn called(
    snapshot: &Snapshot,
    seed: FileId,
    chunks: &[(ChunkId, f32)],
    imports: &[FileId],
) -> Result<BTreeMap<FileId, (f32, ChunkId)>, Error> {
    let mut called = BTreeMap::new();
    let in_reach =
        |home: &ChunkId| snapshot.file_of(*home) == seed || imports.contains(&snapshot.file_of(*home));
    for &(chunk, worth) in chunks.iter().filter(|chunk| chunk.1 > 0.0) {
        let references = snapshot.record(chunk)?.references;
        let mut names: Vec<&str> = references.split_whitespace().collect();
        names.sort_unstable();
        names.dedup();
        for name in names.into_iter().take(MOST_NAMES) {
            let mut homes = snapshot.chunks_with(Field::Defines, name)?;
            homes.retain(|&home| snapshot.purpose(home) == Purpose::Source);
            homes.dedup_by_key(|home| snapshot.file_of(*home));
            if homes.iter().any(in_reach) {
                homes.retain(in_reach);
            }
            for &home in homes.iter().filter(|_| homes.len() <= MOST_HOMES) {
                let entry = called.entry(snapshot.file_of(home)).or_insert((0.0, home));
                entry.0 += (worth / chunks[0].1).powi(2) / homes.len() as f32;
            }
        }
    }
    called.remove(&seed);
    Ok(called)
}
