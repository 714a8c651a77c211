//! A refresh does no more than it must, and ends where a fresh index would.

use std::fs::{self, File};
use std::sync::{Barrier, Mutex};
use std::time::Duration;

use inquest_index::{RefreshOptions, Snapshot};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::repository::{Repository, options, query, refresh, shop};

#[test]
fn lines_added_above_a_function_move_it_but_keep_its_key() {
    let repository = shop();
    let before = repository.best("apply_discount");
    let text = fs::read_to_string(repository.root.join(&before.path)).unwrap();
    repository.write(&before.path, "# new\n".repeat(10) + &text);
    assert_eq!(repository.refresh().changed, 1);
    let after = repository.best("apply_discount");
    assert_eq!(
        (after.start_line, after.key, after.content),
        (before.start_line + 10, before.key, before.content)
    );
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let repository = Repository::with(&[("a.py", "word0\n")]);
    let path = repository.root.join("a.py");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    for round in 1..10 {
        repository.refresh();
        repository.write("a.py", format!("word{round}\n"));
        File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
        assert_eq!(repository.snapshot().text("a.py").unwrap().unwrap(), format!("word{round}\n"));
    }
}

#[test]
fn a_touched_file_needs_neither_the_chunker_nor_the_lock() {
    let repository = shop();
    repository.refresh();
    repository.write("README.md", fs::read(repository.root.join("README.md")).unwrap());
    let lock = File::open(repository.index.join("lock")).unwrap();
    lock.lock().unwrap();
    let options = RefreshOptions { chunker: &|| Err("not needed".into()), wait: Duration::ZERO, ..options() };
    let refreshed = repository.refresh_as(&options).unwrap();
    assert_eq!((refreshed.changed, refreshed.stale), (0, false));
}

#[test]
fn progress_counts_the_files_to_read() {
    let repository = Repository::with(&[("a.py", "a\n"), ("b.py", "b\n")]);
    let reports = Mutex::new(Vec::new());
    let progress = |done, total| reports.lock().unwrap().push((done, total));
    repository.refresh_as(&RefreshOptions { progress: &progress, ..options() }).unwrap();
    assert_eq!(*reports.lock().unwrap(), [(0, 2), (1, 2), (2, 2)]);
}

#[test]
fn while_another_refresh_runs_the_last_snapshot_answers_as_stale() {
    let repository = shop();
    repository.refresh();
    repository.write("new.py", "novelty\n");
    let lock = File::open(repository.index.join("lock")).unwrap();
    lock.lock().unwrap();
    let refreshed =
        repository.refresh_as(&RefreshOptions { wait: Duration::from_millis(30), ..options() }).unwrap();
    assert!(refreshed.stale && refreshed.notes[0].contains("another process is refreshing"));
    assert!(!refreshed.snapshot.mentions("novelty").unwrap());
    lock.unlock().unwrap();
    assert!(repository.snapshot().mentions("novelty").unwrap());
}

#[test]
fn eight_refreshes_at_once_all_succeed_and_one_does_the_work() {
    let repository = shop();
    // With no snapshot yet there is nothing stale to settle for, however short the wait.
    for (word, wait, files) in [("first", Duration::ZERO, 13), ("second", options().wait, 1)] {
        repository.write("new.py", word);
        let start = Barrier::new(8);
        let ask = || {
            start.wait();
            let refreshed = repository.refresh_as(&RefreshOptions { wait, ..options() }).unwrap();
            assert!(!refreshed.stale && refreshed.notes.is_empty(), "{refreshed:?}");
            assert_eq!(refreshed.snapshot.search(&query(word)).unwrap()[0].chunk.path, "new.py");
            refreshed.changed
        };
        let changed: usize = std::thread::scope(|scope| {
            [(); 8].map(|()| scope.spawn(ask)).map(|thread| thread.join().unwrap())
        })
        .iter()
        .sum();
        assert_eq!(changed, files);
    }
}

#[test]
fn a_snapshot_keeps_its_text_after_its_files_and_segments_are_gone() {
    let repository = Repository::with(&[("a.py", "before\n")]);
    let pinned = repository.snapshot();
    let segments = repository.segments();
    repository.write("a.py", "after\n");
    repository.refresh();
    assert!(!segments[0].exists());
    assert_eq!(pinned.search(&query("before")).unwrap()[0].chunk.content, "before");
}

#[test]
fn segments_stay_few_over_many_refreshes() {
    let repository = shop();
    for round in 0..50 {
        repository.write(&format!("added/file{round}.py"), format!("def step{round}():\n    pass\n"));
        repository.refresh();
        assert!(repository.segments().len() <= 6);
    }
    assert_eq!(repository.best("step0").path, "added/file0.py");
}

#[derive(Clone, Debug)]
enum Step {
    Write(&'static str, String),
    Rename(&'static str, &'static str),
    Delete(&'static str),
    Refresh,
}

fn step() -> impl Strategy<Value = Step> {
    let path = || {
        prop::sample::select(
            &[
                "cart.py",
                "tax.py",
                "lib/tax.py",
                "lib/order.py",
                "tests/test_cart.py",
                "a.md",
                "b.md",
                "a.png",
            ][..],
        )
    };
    let text = "((def (cart|tax|total_tax)\\(\\):|    (cart|tax|total_tax)\\(order\\)|from (cart|tax|lib.tax) import tax|# order of the total)\n){0,8}";
    prop_oneof![
        5 => (path(), text).prop_map(|(path, text)| Step::Write(path, text)),
        1 => path().prop_map(|path| Step::Write(path, "\0".into())),
        1 => "(lib/\n|a.md\n){0,2}".prop_map(|rules| Step::Write(".gitignore", rules)),
        1 => (path(), path()).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => path().prop_map(Step::Delete),
        5 => Just(Step::Refresh),
    ]
}

/// All that a snapshot can tell, scores included.
fn everything(snapshot: &Snapshot) -> String {
    let questions = ["tax", "order of the total", "how does the cart call total_tax", "lib/tax.py:2"];
    let answers =
        questions.map(|text| (snapshot.search(&query(text)).unwrap(), snapshot.survey(text).unwrap()));
    let symbols = ["tax", "cart"]
        .map(|name| (snapshot.definitions(name, 9).unwrap(), snapshot.references(name, 9).unwrap()));
    let texts: Vec<_> = snapshot.paths().map(|path| snapshot.text(path).unwrap()).collect();
    format!("{:#?}", (snapshot.summary(), snapshot.keys().unwrap(), texts, answers, symbols))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_and_refreshes_find_what_a_fresh_index_finds(steps in prop::collection::vec(step(), 1..50)) {
        let repository = Repository::with(&[("README.md", "The cart.\n"), ("lib/a.py", "tax()\n"), ("tests/a.py", "cart()\n")]);
        let at = |path| repository.root.join(path);
        for step in steps {
            match step {
                Step::Write(path, text) => repository.write(path, text),
                Step::Rename(from, to) if at(from).exists() => fs::rename(at(from), at(to)).unwrap(),
                Step::Delete(path) if at(path).exists() => fs::remove_file(at(path)).unwrap(),
                _ => drop(repository.refresh()),
            }
        }
        let fresh = refresh(&repository.root, &repository.outside.path().join("fresh"), &options()).unwrap();
        prop_assert_eq!(everything(&repository.snapshot()), everything(&fresh.snapshot));
    }
}
