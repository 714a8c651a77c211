//! The index on disk when something goes wrong: damage, other versions and failed refreshes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use inquest_contract::chunking::{ChunkerError, Outline, SourceFile};
use inquest_index::{Chunker, Error, Index, RefreshOptions, Secrets, open_snapshot};

use crate::repository::{Repository, options, query, shop};

fn set_format(repository: &Repository, format: u32) {
    let path = repository.index.join("manifest");
    let mut bytes = fs::read(&path).unwrap();
    bytes[8..12].copy_from_slice(&format.to_le_bytes());
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[8..]);
    bytes[..8].copy_from_slice(&checksum.to_le_bytes());
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_changed_pack_cuts_only_its_own_files_again() {
    let repository = shop();
    let refresh = |version: &str| {
        let pack_ids = inquest_index::PackIds::from([("markdown".to_owned(), version.to_owned())]);
        repository.refresh_as(&RefreshOptions { pack_ids: &pack_ids, ..options() }).unwrap()
    };
    let first = refresh("1");
    let prose = first.snapshot.paths().filter(|path| path.ends_with(".md")).count();
    assert!((1..first.changed).contains(&prose));
    assert_eq!([refresh("2").changed, refresh("2").changed], [prose, 0]);
}

#[test]
fn a_damaged_index_is_rebuilt_with_a_note() {
    let repository = shop();
    let expected = repository.search("sales tax");
    let targets: [fn(&Repository) -> PathBuf; 2] =
        [|it| it.index.join("manifest"), |it| it.segments().remove(0)];
    let harms: [fn(&mut Vec<u8>); 4] =
        [Vec::clear, |bytes| bytes.truncate(100), |bytes| bytes[9] ^= 1, |bytes| bytes[500] ^= 1];
    let assert_rebuilt = || {
        assert!(matches!(open_snapshot(&repository.index), Err(Error::Damaged(_))));
        assert_eq!(repository.refresh().notes, ["the index was damaged and has been rebuilt"]);
        assert_eq!(repository.search("sales tax"), expected);
    };
    for (target, harm) in targets.iter().flat_map(|target| harms.map(|harm| (target, harm))) {
        let mut bytes = fs::read(target(&repository)).unwrap();
        harm(&mut bytes);
        fs::write(target(&repository), bytes).unwrap();
        assert_rebuilt();
    }
    fs::remove_file(&repository.segments()[0]).unwrap();
    assert_rebuilt();
}

#[test]
fn a_format_that_was_never_released_is_rebuilt_and_a_newer_one_is_refused() {
    let repository = shop();
    repository.refresh();
    set_format(&repository, 0);
    assert_eq!(repository.refresh().notes, ["the index was made by an older version and has been rebuilt"]);
    set_format(&repository, 999);
    assert!(matches!(repository.refresh_as(&options()), Err(Error::NewerFormat { found: 999, .. })));
    assert_eq!(repository.segments().len(), 1);
}

/// If this fails, what is stored has changed. Raise the format's number, keep reading this format, and add
/// an index of `shop()` in the new one beside this fixture.
#[test]
fn an_index_of_format_2_still_opens() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/index-2");
    let stored = open_snapshot(&fixture).unwrap().unwrap();
    for question in ["how is sales tax added?", "Cart.total", "税率"] {
        assert_eq!(stored.search(&query(question)).unwrap(), shop().search(question));
    }
}

#[test]
fn another_chunker_rebuilds_the_index() {
    let repository = shop();
    let files = repository.refresh().changed;
    assert_eq!(
        repository.refresh_as(&RefreshOptions { chunker_id: "other", ..options() }).unwrap().changed,
        files
    );
}

#[test]
fn a_failed_refresh_keeps_the_last_index() {
    let repository = shop();
    let expected = repository.search("sales tax");
    repository.write("new.py", "sales tax\n");
    for chunker_id in ["toy", "other"] {
        let broken = RefreshOptions { chunker: &|| Err("no memory".into()), chunker_id, ..options() };
        assert_eq!(
            repository.refresh_as(&broken).unwrap_err().to_string(),
            "cannot start the chunker: no memory"
        );
        assert_eq!(
            open_snapshot(&repository.index).unwrap().unwrap().search(&query("sales tax")).unwrap(),
            expected
        );
    }
}

#[test]
fn an_index_that_cannot_be_written_answers_as_stale() {
    let repository = shop();
    repository.refresh();
    repository.write("new.py", "novelty\n");
    fs::remove_file(repository.index.join("lock")).unwrap();
    fs::create_dir(repository.index.join("lock")).unwrap();
    let refreshed = repository.refresh();
    assert!(refreshed.stale && refreshed.notes[0].contains("cannot lock"), "{refreshed:?}");
}

#[test]
fn what_a_killed_refresh_left_is_cleared_and_other_files_are_not() {
    let repository = shop();
    assert!(open_snapshot(&repository.index).unwrap().is_none());
    repository.refresh();
    let names = ["unfinished-abc", "0123456789abcdef.segment", "vectors"];
    names.iter().for_each(|name| fs::write(repository.index.join(name), "half").unwrap());
    repository.write("new.py", "novelty\n");
    assert!(repository.refresh().notes.is_empty());
    assert_eq!(names.map(|name| repository.index.join(name).exists()), [false, false, true]);
}

#[test]
fn a_chunker_that_cannot_run_loses_no_file() {
    struct Starved;
    impl Chunker for Starved {
        fn describe(&mut self, _: &SourceFile) -> Result<(Outline, inquest_map::Facts), ChunkerError> {
            Err(ChunkerError::CannotRun("no memory".into()))
        }
    }
    let starved = RefreshOptions { chunker: &|| Ok(Box::new(Starved)), ..options() };
    let repository = shop();
    assert!(matches!(repository.refresh_as(&starved), Err(Error::ChunkerCannotRun(_))));
    assert!(open_snapshot(&repository.index).unwrap().is_none());

    repository.refresh();
    repository.write("shop/rounding.py", "def half_even(x):\n    return round(x)\n");
    let refreshed = repository.refresh_as(&starved).unwrap();
    assert!(refreshed.stale && refreshed.notes[0].contains("the chunker cannot run"), "{refreshed:?}");
    assert!(refreshed.snapshot.has_file("shop/rounding.py"));
    assert_eq!(repository.best("half_even").name, "half_even");
}

#[test]
fn a_cancelled_refresh_is_an_error_and_publishes_nothing() {
    let repository = shop();
    let before = repository.snapshot().fingerprint();
    repository.write("new.py", "novelty\n");
    let has_begun = std::sync::OnceLock::new();
    let cancelled = RefreshOptions {
        progress: &|_, _| _ = has_begun.set(()),
        is_cancelled: &|| has_begun.get().is_some(),
        ..options()
    };
    assert!(matches!(repository.refresh_as(&cancelled), Err(Error::Cancelled)));
    assert_eq!(open_snapshot(&repository.index).unwrap().unwrap().fingerprint(), before);
}

#[test]
fn an_outdated_index_answers_while_another_process_derives_it_again_and_when_its_folder_is_gone() {
    let repository = shop();
    let expected = repository.search("sales tax");
    let upgraded = RefreshOptions { chunker_id: "newer", wait: Duration::ZERO, ..options() };
    let assert_answers = |reason: &str| {
        let refreshed = repository.refresh_as(&upgraded).unwrap();
        assert!(refreshed.stale && refreshed.notes[0].contains(reason), "{refreshed:?}");
        assert_eq!(refreshed.snapshot.search(&query("sales tax")).unwrap(), expected);
    };
    let lock = fs::File::open(repository.index.join("lock")).unwrap();
    lock.lock().unwrap();
    assert_answers("another process is refreshing");
    drop(lock);
    fs::remove_dir_all(&repository.root).unwrap();
    assert_answers("cannot be read");
    assert!(matches!(repository.refresh_as(&options()), Err(Error::Root { .. })), "it is not outdated");
}

#[test]
fn an_index_that_holds_secrets_does_not_answer_once_they_are_to_be_hidden() {
    let repository = shop();
    Index::new(repository.root.clone(), repository.index.clone(), Secrets::Keep).refresh(&options()).unwrap();
    fs::remove_dir_all(&repository.root).unwrap();
    assert!(matches!(repository.refresh_as(&options()), Err(Error::Root { .. })));
}
