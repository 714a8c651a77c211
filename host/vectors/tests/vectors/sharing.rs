//! Stores that copy each other's vectors.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::atomic::Ordering;

use inquest_vectors::{Error, FillOptions, Keyed, Shared, Store, fill};
use tempfile::TempDir;

use crate::fixture::*;

#[derive(Default)]
struct InMemory(RefCell<HashMap<u64, Vec<f32>>>);

impl Shared for InMemory {
    fn get(&self, keys: &[u64]) -> Result<Vec<Keyed>, Error> {
        Ok(keys.iter().filter_map(|key| Some((*key, self.0.borrow().get(key)?.clone()))).collect())
    }

    fn put(&self, vectors: &[Keyed]) -> Result<(), Error> {
        self.0.borrow_mut().extend(vectors.iter().cloned());
        Ok(())
    }

    fn retain(&self, keys: &HashSet<u64>) -> Result<(), Error> {
        self.0.borrow_mut().retain(|key, _| keys.contains(key));
        Ok(())
    }
}

/// Fills a new store as a service would, and returns it with how many vectors it had to compute.
fn fill_new(fixture: &Fixture, shared: &InMemory, keys: Range<u64>) -> (usize, Store) {
    let (dir, embedder) = (TempDir::new().unwrap(), embedder_at(&fixture.server, "small").on_one_thread());
    let options = FillOptions {
        graph_threshold: 50,
        progress: &|_| {},
        stop: &Default::default(),
        shared: Some(shared),
    };
    let filled =
        fill(dir.path(), &embedder, &keys.collect::<Vec<_>>(), &|key| Some(text(key)), &options).unwrap();
    assert!(filled.complete && filled.graphs == 1);
    (filled.embedded, Store::open(dir.path()).unwrap().unwrap())
}

#[test]
fn only_what_nobody_has_is_computed_and_what_is_dead_is_dropped() {
    let (fixture, shared) = (Fixture::new(), InMemory::default());
    assert_eq!(fill_new(&fixture, &shared, 1..101).0, 100);
    let (computed, store) = fill_new(&fixture, &shared, 11..106);
    assert_eq!(computed, 5);
    assert_exact(&store, 11..106);
    assert_eq!(shared.get(&[10, 11]).unwrap().len(), 1);
}

#[test]
fn the_vectors_of_an_earlier_model_of_the_same_name_are_not_copied() {
    let (fixture, shared) = (Fixture::new(), InMemory::default());
    fixture.weights.store(1, Ordering::Relaxed);
    fill_new(&fixture, &shared, 1..61);
    fixture.weights.store(0, Ordering::Relaxed);
    let (computed, store) = fill_new(&fixture, &shared, 1..61);
    assert_eq!(computed, 60);
    assert_exact(&store, 1..61);
}
