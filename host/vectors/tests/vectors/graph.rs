//! Segments that are searched through a graph.

use std::collections::HashSet;

use inquest_vectors::{Progress, recall};

use crate::fixture::*;

#[test]
fn a_graph_appears_at_the_threshold_and_later_vectors_are_scanned() {
    let fixture = Fixture::new();
    assert_eq!(fixture.fill(0..49, 50).graphs, 0);
    assert_eq!(fixture.fill(0..50, 50).graphs, 1);
    assert_eq!(fixture.fill(0..99, 50).graphs, 1);
    assert_exact(&fixture.store(), 0..99);
    assert_eq!((fixture.fill(0..100, 50).graphs, fixture.store().graphs()), (2, 2));
    assert_exact(&fixture.store(), 0..100);
}

#[test]
fn the_graph_finds_what_the_scan_finds() {
    let fixture = Fixture::new();
    fixture.fill(0..550, NO_GRAPH);
    let report = recall::measure(&[fixture.store()]).unwrap().unwrap();
    assert_eq!((report.vectors, report.queries), (495, 55));
    assert!(report.recall_at_10 >= 0.95, "{}", report.recall_at_10);
}

#[test]
fn a_search_is_filled_up_when_all_that_is_near_has_been_deleted() {
    let fixture = Fixture::new();
    fixture.fill(0..400, 100);
    let query = fake_embedding("a question", 0);
    let far = truly_nearest(&query, 400, 0..400).split_off(380);
    let hits = fixture.store().nearest(&query, 10, &HashSet::from_iter(far.clone())).unwrap();
    assert_eq!(hits.iter().map(|(key, _)| *key).collect::<Vec<_>>(), far[..10]);
}

#[test]
fn a_graph_keeps_a_few_tombstones_and_is_rebuilt_for_many() {
    let fixture = Fixture::new();
    fixture.fill(0..100, 50);
    let first = fixture.files("graph");
    fixture.fill(20..100, 50);
    assert_eq!((fixture.store().len(), &fixture.files("graph")), (80, &first));
    assert_exact(&fixture.store(), 20..100);

    let filled = fixture.fill(40..100, 50);
    assert_eq!((filled.embedded, filled.graphs), (0, 1));
    assert_ne!(fixture.files("graph"), first);
    assert_eq!(fixture.store().coverage(&live(0..40)), 0.0);
    assert_exact(&fixture.store(), 40..100);
    assert_eq!(fixture.fill(80..100, 50).graphs, 0);
}

#[test]
fn linking_can_be_stopped_and_is_done_by_the_next_fill() {
    let fixture = Fixture::new();
    let stop = |progress| {
        if progress == (Progress::Linking { vectors: 80 }) {
            fixture.cancel_fill();
        }
    };
    let filled = fixture.fill_watching(0..80, 50, &stop).unwrap();
    assert_eq!((filled.embedded, filled.graphs, filled.complete), (80, 0, false));
    assert_exact(&fixture.store(), 0..80);
    let filled = fixture.fill(0..80, 50);
    assert_eq!((filled.embedded, filled.graphs, filled.complete), (0, 1, true));
}
