//! Spreads relevance from the best matches to what they call and import, and to what calls them.
//!
//! Names are followed through the index and narrowed by imports, which takes a few look-ups for each.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use super::features::Feature;
use super::shortlist::Ranked;
use crate::files::{folded, module_stem};
use crate::imports::module_name;
use crate::snapshot::{ChunkId, FileId};
use crate::store::schema::Field;
use crate::{Error, Purpose, Snapshot};

/// How many chunks pass relevance on, of tests and of the rest.
const TEST_SEEDS: usize = 5;
const SEEDS: usize = 10;
/// How much more a chunk with a higher rough rank passes on.
const SHARPNESS: f32 = 3.0;
/// A name that more chunks than this define says nothing about which is meant.
const MOST_DEFINITIONS: usize = 6;
/// Of the names that one chunk uses.
const MOST_NAMES: usize = 40;
/// How many chunks become candidates only because they are used.
const MOST_ADDED: usize = 10;
/// The counts at which `Users` and `Importers` reach 1.
const MANY: f32 = 200.0;

/// One of the best matches, with its share of the relevance that is passed on.
type Seed = (ChunkId, f32);

struct Links<'a> {
    snapshot: &'a Snapshot,
    imports: FxHashMap<FileId, Vec<FileId>>,
    definitions: FxHashMap<String, Vec<ChunkId>>,
}

pub fn add(candidates: &mut Candidates, shortlist: &[Ranked]) -> Result<(), Error> {
    let snapshot = candidates.snapshot;
    let (tests, others): (Vec<Ranked>, Vec<Ranked>) =
        shortlist.iter().partition(|(chunk, _)| snapshot.purpose(*chunk) == Purpose::Test);
    let (tests, others) = (seeds(&tests, TEST_SEEDS), seeds(&others, SEEDS));
    let mut links = Links { snapshot, imports: FxHashMap::default(), definitions: FxHashMap::default() };
    let called = links.used_by(candidates, &others)?;
    let tested = links.used_by(candidates, &tests)?;

    let mut used: Vec<(ChunkId, f32)> = Vec::new();
    for (&chunk, &share) in called.iter().chain(&tested) {
        let has_words = f32::from(candidates.matches.chunks[chunk].score > 0.0);
        used.extend(
            (!candidates.chunks.contains_key(&chunk)).then_some((chunk, share * (1.0 + 2.0 * has_words))),
        );
    }
    used.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (chunk, _) in used.into_iter().take(MOST_ADDED) {
        candidates.add(chunk)?;
    }
    for (feature, shares) in [(Feature::Called, called), (Feature::Tested, tested)] {
        for (chunk, share) in shares {
            candidates.chunks.entry(chunk).and_modify(|found| found.features[feature] = share.min(1.0));
        }
    }
    links.add_files_used_by(candidates, &others)?;
    add_files_named_by_tests(candidates, &tests);
    add_callers_and_siblings(candidates, &others);
    add_centrality(candidates)
}

/// Most shares are small, and the first link says more than each further one.
pub fn take_roots(candidates: &mut Candidates) {
    use Feature::*;
    for found in candidates.chunks.values_mut() {
        for feature in [Called, Calls, FileCalled, FileTested, Imported, Siblings, Tested] {
            found.features[feature] = found.features[feature].sqrt();
        }
    }
}

fn seeds(ranked: &[Ranked], count: usize) -> Vec<Seed> {
    let weight = |rank: f32| ((rank - ranked[0].1) * SHARPNESS).exp();
    let total: f32 = ranked.iter().take(count).map(|(_, rank)| weight(*rank)).sum();
    ranked.iter().take(count).map(|&(chunk, rank)| (chunk, weight(rank) / total)).collect()
}

impl Links<'_> {
    /// The source chunks that define the names in the seeds, each with the shares that reach it.
    fn used_by(&mut self, candidates: &Candidates, seeds: &[Seed]) -> Result<BTreeMap<ChunkId, f32>, Error> {
        let mut used = BTreeMap::new();
        for &(seed, share) in seeds {
            for definitions in self.definitions_used_by(candidates, seed)? {
                for &definition in definitions.iter().filter(|definition| **definition != seed) {
                    *used.entry(definition).or_default() += share / definitions.len() as f32;
                }
            }
        }
        Ok(used)
    }

    fn add_files_used_by(&mut self, candidates: &mut Candidates, seeds: &[Seed]) -> Result<(), Error> {
        for &(seed, share) in seeds {
            let own_file = self.snapshot.file_of(seed);
            let mut amounts = BTreeMap::<FileId, f32>::new();
            for definitions in self.definitions_used_by(candidates, seed)? {
                for file in definitions.iter().map(|chunk| self.snapshot.file_of(*chunk)) {
                    *amounts.entry(file).or_default() += 1.0 / definitions.len() as f32;
                }
            }
            amounts.remove(&own_file);
            let called = amounts.into_iter().map(|(file, amount)| (file, amount / (1.0 + amount)));
            candidates.of_files.extend(called.map(|(file, part)| (file, Feature::FileCalled, share * part)));
            let imported = self.imports[&own_file].iter().map(|file| (*file, Feature::Imported, share));
            candidates.of_files.extend(imported);
        }
        Ok(())
    }

    /// For each name that a chunk uses, the definitions that it may mean. Those in its own file and in the
    /// files that it imports rule the others out.
    fn definitions_used_by(
        &mut self,
        candidates: &Candidates,
        user: ChunkId,
    ) -> Result<Vec<Vec<ChunkId>>, Error> {
        let snapshot = self.snapshot;
        let file = snapshot.file_of(user);
        if let Entry::Vacant(unknown) = self.imports.entry(file) {
            unknown.insert(snapshot.imports_of(file)?);
        }
        let is_visible = |chunk: &ChunkId| {
            snapshot.file_of(*chunk) == file || self.imports[&file].contains(&snapshot.file_of(*chunk))
        };
        let mut names: Vec<&str> = candidates.chunks[&user].record.references.split_whitespace().collect();
        names.sort_unstable();
        names.dedup();
        let mut all = Vec::new();
        for name in names.into_iter().take(MOST_NAMES) {
            if !self.definitions.contains_key(name) {
                let mut chunks = snapshot.chunks_with(Field::Defines, name)?;
                chunks.retain(|&chunk| snapshot.purpose(chunk) == Purpose::Source);
                self.definitions.insert(name.to_owned(), chunks);
            }
            let mut definitions = self.definitions[name].clone();
            if definitions.iter().any(is_visible) {
                definitions.retain(is_visible);
            }
            all.extend((definitions.len() <= MOST_DEFINITIONS).then_some(definitions));
        }
        Ok(all)
    }
}

/// `test_cart.py`, `cart.spec.js` and `CartTest.java` are all about the module `cart`.
fn add_files_named_by_tests(candidates: &mut Candidates, tests: &[Seed]) {
    let snapshot = candidates.snapshot;
    for &(test, share) in tests {
        let stem = folded(module_stem(&snapshot.files()[snapshot.file_of(test)].path));
        let subject = ["tests", "test", "spec"].iter().fold(stem.as_str(), |stem, mark| {
            stem.strip_prefix(mark).or_else(|| stem.strip_suffix(mark)).unwrap_or(stem)
        });
        let is_source = |file: &&FileId| snapshot.files()[**file].purpose == Purpose::Source;
        let files = snapshot.modules().named(subject).iter().filter(is_source).take(MOST_DEFINITIONS);
        candidates.of_files.extend(files.map(|file| (*file, Feature::FileTested, share)));
    }
}

fn add_callers_and_siblings(candidates: &mut Candidates, seeds: &[Seed]) {
    for &(seed, share) in seeds {
        let of_seed = &candidates.chunks[&seed];
        let (file, qualified) = (of_seed.file, of_seed.record.name.clone());
        let (owner, name) = qualified.rsplit_once('.').unwrap_or(("", &qualified));
        for found in candidates.chunks.values_mut().filter(|found| found.chunk != seed) {
            let calls = found.record.references.split_whitespace().any(|used| used == name);
            let own_owner = found.owner_and_name().0;
            let is_sibling = !own_owner.is_empty() && (own_owner == owner || own_owner == qualified);
            found.features[Feature::Calls] += share * f32::from(calls);
            found.features[Feature::Siblings] += share * f32::from(is_sibling && found.file == file);
        }
    }
}

fn add_centrality(candidates: &mut Candidates) -> Result<(), Error> {
    let snapshot = candidates.snapshot;
    let by_magnitude = |count: usize| ((count as f32).ln_1p() / MANY.ln_1p()).min(1.0);
    let mut importers = FxHashMap::default();
    for found in candidates.chunks.values_mut() {
        if snapshot.purpose(found.chunk) != Purpose::Source {
            continue;
        }
        let name = found.owner_and_name().1;
        let users =
            snapshot.count_with(Field::Uses, name)? / snapshot.count_with(Field::Defines, name)?.max(1);
        found.features[Feature::Users] = by_magnitude(users);
        if let Entry::Vacant(unknown) = importers.entry(found.file) {
            let module = module_name(&snapshot.files()[found.file]);
            let namesakes = snapshot.modules().named(&module).len().max(1);
            unknown.insert(snapshot.count_with(Field::Imports, &module)? / namesakes);
        }
        found.features[Feature::Importers] = by_magnitude(importers[&found.file]);
    }
    Ok(())
}
