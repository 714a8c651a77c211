//! Stores whose files are damaged, missing or from a newer version.

use std::fs;
use std::path::Path;

use inquest_vectors::{Error, Store};

use crate::fixture::*;

const HARMS: [fn(&Path); 4] = [
    |path| fs::remove_file(path).unwrap(),
    |path| fs::write(path, "").unwrap(),
    |path| fs::write(path, &fs::read(path).unwrap()[1..]).unwrap(),
    |path| {
        let mut bytes = fs::read(path).unwrap();
        bytes[60..160].fill(0x7f);
        fs::write(path, bytes).unwrap();
    },
];

#[test]
fn only_a_damaged_segment_is_embedded_again() {
    let fixture = Fixture::new();
    fixture.fill(0..70, NO_GRAPH);
    for harm in HARMS {
        harm(&fixture.files("vectors")[1]);
        match Store::open(fixture.dir()) {
            Ok(store) => {
                let hits =
                    store.unwrap().nearest(&fake_embedding("a question", 0), 70, &live(0..70)).unwrap();
                assert!(hits.len() >= 64 && hits.iter().all(|(_, cosine)| cosine.abs() <= 1.0));
            }
            Err(error) => assert!(matches!(error, Error::Damaged { .. }), "{error}"),
        }
        let filled = fixture.fill(0..70, NO_GRAPH);
        assert_eq!((filled.embedded, filled.rebuilt), (6, true));
        assert_exact(&fixture.store(), 0..70);
    }
}

#[test]
fn a_damaged_graph_is_bypassed_and_then_linked_again() {
    let fixture = Fixture::new();
    fixture.fill(0..60, 50);
    for harm in HARMS {
        harm(&fixture.files("graph")[0]);
        assert_exact(&fixture.store(), 0..60);
        let filled = fixture.fill(0..60, 50);
        assert_eq!((filled.embedded, filled.graphs, filled.rebuilt), (0, 1, true));
    }
}

#[test]
fn a_damaged_manifest_is_reported_and_then_replaced() {
    let fixture = Fixture::new();
    fixture.fill(0..5, NO_GRAPH);
    let path = fixture.dir().join("manifest.json");
    let good = fs::read_to_string(&path).unwrap();
    let huge = good.replace("\"rows\":5", &format!("\"rows\":{}", u64::MAX));
    let overburied = good.replace("\"tombstones\":[]", "\"tombstones\":[9,9,9,9,9,9]");
    for bad in ["", "[]", &good[..good.len() / 2], &huge, &overburied] {
        fs::write(&path, bad).unwrap();
        assert!(matches!(Store::open(fixture.dir()), Err(Error::Damaged { .. })), "{bad}");
        assert!(fixture.fill(0..5, NO_GRAPH).complete);
        assert_exact(&fixture.store(), 0..5);
    }
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let fixture = Fixture::new();
    fixture.fill(0..5, NO_GRAPH);
    fs::write(fixture.dir().join("manifest.json"), r#"{"format": 2, "shards": []}"#).unwrap();
    assert!(matches!(Store::open(fixture.dir()), Err(Error::NewerFormat { found: 2, .. })));
    assert!(matches!(fixture.fill_watching(0..5, NO_GRAPH, &|_| {}), Err(Error::NewerFormat { .. })));
    assert_eq!(fixture.files("vectors").len(), 1);
}

#[test]
fn a_store_of_format_1_opens_with_its_graph_and_tombstones_and_is_not_embedded_again() {
    let fixture = Fixture::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/formats/vectors-1");
    for file in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), fixture.dir().join(file.file_name())).unwrap();
    }
    // A model's id holds its endpoint, whose port is new in each run.
    let path = fixture.dir().join("manifest.json");
    let manifest =
        fs::read_to_string(&path).unwrap().replace("http://127.0.0.1:35749", &fixture.server.url());
    fs::write(path, manifest).unwrap();
    assert_eq!(fixture.store().graphs(), 1);
    assert_exact(&fixture.store(), 2..60);
    assert_eq!(fixture.fill(2..61, 50).embedded, 1);
}
