//! Filling a store: resuming, deleting, changing the model, and sharing it with readers.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::{fs, thread};

use inquest_stand_in::{Reply, Server};
use inquest_vectors::{Error, FillOptions, Filled, Progress, Store, fill};

use crate::fixture::*;

#[test]
fn a_missing_or_emptied_store_has_no_vectors() {
    let fixture = Fixture::new();
    assert!(Store::open(&fixture.dir().join("absent")).unwrap().is_none());
    fixture.fill(0..5, NO_GRAPH);
    assert!(fixture.fill(0..0, 0).complete);
    assert!(Store::open(fixture.dir()).unwrap().is_none());
    assert!(fixture.files("vectors").is_empty());
}

#[test]
fn the_nearest_live_keys_come_best_first_with_their_cosines() {
    let fixture = Fixture::new();
    let filled = fixture.fill(0..200, NO_GRAPH);
    assert_eq!(filled, Filled { embedded: 200, total: 200, complete: true, graphs: 0, rebuilt: false });
    let (store, query) = (fixture.store(), fake_embedding("a question", 0));
    assert_eq!((store.len(), store.model_id()), (200, fixture.embedder.id()));
    assert_exact(&store, 0..200);
    assert_exact(&store, 50..55);
    let (key, score) = store.nearest(&query, 1, &live(0..200)).unwrap()[0];
    assert!((score - cosine(&query, &fake_embedding(&text(key), 0))).abs() < 1e-5);
    assert_eq!(store.nearest(&query, 0, &live(0..200)).unwrap(), []);
    assert!(matches!(store.nearest(&[1.0], 5, &live(0..200)), Err(Error::Dimensions { found: 1, .. })));
}

#[test]
fn keys_are_embedded_once_in_order_and_those_without_text_are_passed_over() {
    let fixture = Fixture::new();
    let options =
        FillOptions { graph_threshold: NO_GRAPH, progress: &|_| {}, stop: &Default::default(), shared: None };
    let text_of = |key| (key != 5).then(|| text(key));
    let filled = fill(fixture.dir(), &fixture.embedder, &[9, 2, 9, 5, 4], &text_of, &options).unwrap();
    assert_eq!((filled.embedded, filled.total, filled.complete), (3, 4, true));
    assert_eq!(inputs(fixture.server.received().last().unwrap()), [9, 2, 4].map(text));
    assert_eq!(fixture.store().coverage(&HashSet::from([9, 2, 5, 4])), 0.75);
}

#[test]
fn readers_see_progress_and_a_stopped_fill_resumes() {
    let fixture = Fixture::new();
    let seen = RefCell::new(Vec::new());
    let watch = |progress| {
        let Progress::Embedding { done, total: 300 } = progress else { panic!("unexpected {progress:?}") };
        seen.borrow_mut().push((done, Store::open(fixture.dir()).unwrap().map(|store| store.len())));
        if done >= 128 {
            fixture.cancel_fill();
        }
    };
    assert!(!fixture.fill_watching(0..300, 10, &watch).unwrap().complete);
    assert_eq!(*seen.borrow(), [(0, None), (64, Some(64)), (128, Some(128))]);
    assert_eq!(fixture.fill(0..300, NO_GRAPH).embedded, 172);
    assert_eq!(fixture.fill(0..300, NO_GRAPH).embedded, 0);
    assert_exact(&fixture.store(), 0..300);
}

#[test]
fn stopping_does_not_wait_for_a_silent_endpoint() {
    let server =
        Server::start(|r| if inputs(r).contains(&text(32)) { Reply::stall() } else { embeddings(r, 0) });
    let fixture = Fixture::with_server(server);
    let filled = thread::scope(|scope| {
        let filling = scope.spawn(|| fixture.fill(0..100, NO_GRAPH));
        fixture.server.wait_for_requests(3);
        fixture.cancel_fill();
        filling.join().unwrap()
    });
    assert_eq!((filled.embedded, filled.complete, fixture.store().len()), (32, false, 32));
}

#[test]
fn a_failure_keeps_what_was_saved() {
    let refuse =
        |r: &_| if inputs(r).contains(&text(70)) { Reply::text(403, "no") } else { embeddings(r, 0) };
    let fixture = Fixture::with_server(Server::start(refuse));
    assert!(matches!(fixture.fill_watching(0..100, NO_GRAPH, &|_| {}), Err(Error::Endpoint { .. })));
    assert_exact(&fixture.store(), 0..64);
}

#[test]
fn what_a_killed_writer_left_is_ignored_and_then_deleted() {
    let fixture = Fixture::new();
    fixture.fill(0..10, NO_GRAPH);
    let [draft, orphan, foreign] =
        ["a.draft", "00000000000000ff.vectors", "notes.txt"].map(|n| fixture.dir().join(n));
    [&draft, &orphan, &foreign].iter().for_each(|path| fs::write(path, "half").unwrap());
    assert_exact(&fixture.store(), 0..10);
    assert!(!fixture.fill(0..10, NO_GRAPH).rebuilt);
    assert_eq!([draft.exists(), orphan.exists(), foreign.exists()], [false, false, true]);
}

#[test]
fn a_deleted_key_is_buried_and_revived_without_embedding() {
    let fixture = Fixture::new();
    fixture.fill(0..60, NO_GRAPH);
    fixture.fill(10..60, NO_GRAPH);
    assert_eq!(fixture.store().len(), 50);
    assert_exact(&fixture.store(), 0..10);
    assert_eq!((fixture.fill(0..60, NO_GRAPH).embedded, fixture.store().len()), (0, 60));
}

#[test]
fn small_segments_are_merged_and_an_open_store_outlives_them() {
    let fixture = Fixture::new();
    fixture.fill(0..3, NO_GRAPH);
    let pinned = fixture.store();
    (4..40).for_each(|end| assert_eq!(fixture.fill(0..end, NO_GRAPH).embedded, 1));
    assert!(fixture.files("vectors").len() < 10);
    assert_exact(&fixture.store(), 0..39);
    assert_eq!(pinned.len(), 3);
    assert_exact(&pinned, 0..3);
}

#[test]
fn readers_never_fail_while_a_writer_replaces_segments() {
    let fixture = Fixture::new();
    fixture.fill(0..20, NO_GRAPH);
    thread::scope(|scope| {
        let writer = scope.spawn(|| (1..30).for_each(|n| _ = fixture.fill(0..20 + 20 * (n % 2), NO_GRAPH)));
        while !writer.is_finished() {
            assert_eq!(fixture.store().coverage(&live(0..20)), 1.0);
        }
    });
}

#[test]
fn a_second_writer_is_told_to_wait() {
    let fixture = Fixture::new();
    let refusals = RefCell::new(Vec::new());
    let intrude = |_| refusals.borrow_mut().push(fixture.fill_watching(0..5, NO_GRAPH, &|_| {}).unwrap_err());
    fixture.fill_watching(0..5, NO_GRAPH, &intrude).unwrap();
    assert!(matches!(refusals.borrow()[0], Error::Locked { .. }));
}

#[test]
fn another_model_of_the_same_size_replaces_every_vector() {
    let mut fixture = Fixture::new();
    fixture.fill(0..20, NO_GRAPH);
    fixture.embedder = embedder_at(&fixture.server, "other");
    assert_ne!(fixture.store().model_id(), fixture.embedder.id());
    let filled = fixture.fill(0..20, NO_GRAPH);
    assert_eq!((filled.embedded, filled.rebuilt), (20, true));
    assert_eq!(fixture.store().model_id(), fixture.embedder.id());
}

#[test]
fn another_model_behind_the_same_name_replaces_every_vector() {
    let fixture = Fixture::new();
    fixture.fill(0..20, NO_GRAPH);
    fixture.weights.store(1, Ordering::Relaxed);
    let filled = fixture.fill(0..20, NO_GRAPH);
    assert_eq!((filled.embedded, filled.rebuilt, fixture.store().len()), (20, true, 20));
    assert_eq!(nearest(&fixture.store(), &fake_embedding(&text(7), 1), 1, 0..20), [7]);
}
