//! Spreads relevance from the best matches along references and imports.

use super::candidates::Candidates;
use super::k;
use super::model::Cue;
use crate::files::{folder, stem_and_extension};
use crate::snapshot::{ChunkId, FileId};
use crate::store::schema::Field;
use crate::{Error, Purpose};

const SEEDS: usize = 5;
/// A name that more files than this define says nothing about which is meant.
const MOST_HOMES: usize = 6;
const MOST_NAMES: usize = 60;

pub fn follow(all: &mut Candidates) -> Result<(), Error> {
    let seeds = all.most_promising(SEEDS);
    let Some(best) = seeds.first().map(|file| all.files[file].promise()) else { return Ok(()) };
    let seeds: Vec<_> = seeds
        .iter()
        .map(|file| (*file, ((all.files[file].promise() - best) * k("sharp", 4.0)).exp()))
        .collect();
    let total: f32 = seeds.iter().map(|seed| seed.1).sum();
    let chunks: Vec<Vec<(ChunkId, f32)>> = seeds
        .iter()
        .map(|seed| all.files[&seed.0].chunks.iter().take(k("seedchunks", 3.0) as usize).copied().collect())
        .collect();
    for ((file, share), chunks) in seeds.into_iter().zip(chunks) {
        follow_from(all, file, &chunks, share / total)?;
    }
    Ok(())
}

fn follow_from(
    all: &mut Candidates,
    seed: FileId,
    chunks: &[(ChunkId, f32)],
    share: f32,
) -> Result<(), Error> {
    let snapshot = all.snapshot;
    let imports = snapshot.imports_of(seed)?;
    let seed_path = &snapshot.files()[seed].path;
    let mut called = std::collections::BTreeMap::<FileId, (f32, f32, ChunkId)>::new();
    let mut callers = std::collections::BTreeMap::<FileId, f32>::new();
    for &(chunk, worth) in chunks {
        let worth = (worth / chunks[0].1.max(f32::MIN_POSITIVE)).powi(2);
        let record = snapshot.record(chunk)?;
        let mut names: Vec<&str> = record.references.split_whitespace().collect();
        names.sort_unstable();
        names.dedup();
        for name in names.into_iter().take(MOST_NAMES) {
            let mut homes = snapshot.chunks_with(Field::Defines, name)?;
            homes.retain(|&home| snapshot.purpose(home) == Purpose::Source);
            homes.dedup_by_key(|home| snapshot.file_of(*home));
            let linked = |home: &ChunkId| {
                snapshot.file_of(*home) == seed || imports.contains(&snapshot.file_of(*home))
            };
            if homes.iter().any(linked) {
                homes.retain(linked);
            }
            if homes.len() > MOST_HOMES {
                continue;
            }
            for &home in &homes {
                let weight = worth / homes.len() as f32;
                let found = all.matches.chunks[home];
                let entry = called.entry(snapshot.file_of(home)).or_insert((0.0, 0.0, home));
                entry.0 += weight;
                entry.1 = entry.1.max(weight * found.named.min(1.0));
            }
        }
        let mut users: Vec<FileId> = snapshot
            .chunks_with(Field::Uses, record.name.rsplit('.').next().unwrap_or_default())?
            .into_iter()
            .map(|user| snapshot.file_of(user))
            .collect();
        users.dedup();
        for &user in &users {
            *callers.entry(user).or_default() += worth / (users.len() as f32).sqrt();
        }
    }
    for (file, (weight, named, chunk)) in called {
        if file != seed
            && let Some(found) = all.entry(file)
        {
            found.cues[Cue::Called] += share * weight / (1.0 + weight);
            found.cues[Cue::CalledNamed] += share * named;
            found.favour(chunk, 0.1 * share);
        }
    }
    let importers = snapshot.likely_importers(seed)?;
    let seed_stem = stem_and_extension(seed_path).0.trim_matches('_').to_lowercase();
    for (file, found) in all.files.iter_mut().filter(|(file, _)| **file != seed) {
        let path = &snapshot.files()[*file].path;
        found.cues[Cue::Caller] += share * callers.get(file).map_or(0.0, |weight| weight.min(1.0));
        found.cues[Cue::Imported] += share * f32::from(imports.binary_search(file).is_ok());
        found.cues[Cue::Importer] += share * f32::from(importers.binary_search(file).is_ok())
            / (importers.len().max(1) as f32).powf(0.25);
        found.cues[Cue::Sibling] += share * f32::from(folder(path) == folder(seed_path));
        let stem = stem_and_extension(path).0.to_lowercase();
        found.cues[Cue::Twin] += share
            * f32::from(
                stem.trim_start_matches("test_").trim_end_matches("_test").trim_matches('_')
                    == seed_stem.trim_start_matches("test_"),
            );
    }
    Ok(())
}
