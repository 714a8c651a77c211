//! An index that stays open is not read again while nothing changes, and sees every change at once.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use inquest_index::{Index, RefreshOptions, Secrets, Snapshot};

use crate::repository::{Repository, options, shop};

/// Refreshes until that gives the same snapshot twice, which it does once no file is too new for a stamp.
fn settled(index: &Index) -> Arc<Snapshot> {
    let mut last = index.refresh(&options()).unwrap().snapshot;
    for _ in 0..100 {
        std::thread::sleep(Duration::from_millis(50));
        let now = index.refresh(&options()).unwrap().snapshot;
        if Arc::ptr_eq(&now, &last) {
            return now;
        }
        last = now;
    }
    panic!("the index is opened again at every refresh");
}

#[test]
fn every_kind_of_change_is_seen_by_the_next_refresh() {
    let repository = shop();
    fs::create_dir_all(repository.root.join("empty/deeper")).unwrap();
    repository.write(".git/info/exclude", "");
    repository.write("cache/.gitignore", "*\n");
    repository.write("cache/hidden.py", "hidden\n");
    let index = Index::new(repository.root.clone(), repository.index.clone(), Secrets::Hide);
    let changes: [fn(&Repository); 6] = [
        |it| it.write("shop/rounding.py", "def half_up(x):\n    return int(x + 0.6)\n"),
        |it| it.write("empty/deeper/new.py", "novelty\n"),
        |it| fs::remove_file(it.root.join("shop/db.py")).unwrap(),
        |it| fs::rename(it.root.join("admin"), it.root.join("office")).unwrap(),
        |it| it.write(".git/info/exclude", "docs/\n"),
        |it| it.write("cache/.gitignore", ".gitignore\n"),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let before = settled(&index).fingerprint();
        change(&repository);
        let after = index.refresh(&options()).unwrap().snapshot.fingerprint();
        assert_ne!(after, before, "change {number}");
        assert_eq!(repository.refresh().changed, 0, "change {number}");
    }
}

#[test]
fn an_index_that_is_deleted_or_damaged_while_it_is_open_is_made_again() {
    let repository = shop();
    let index = Index::new(repository.root.clone(), repository.index.clone(), Secrets::Hide);
    let files = settled(&index).summary().files;
    fs::remove_dir_all(&repository.index).unwrap();
    assert_eq!(index.refresh(&options()).unwrap().changed, files);

    settled(&index);
    fs::write(&repository.segments()[0], "damaged").unwrap();
    assert_eq!(index.refresh(&options()).unwrap().notes, ["the index was damaged and has been rebuilt"]);
}

#[test]
fn a_tracked_file_in_an_ignored_folder_is_seen_when_it_comes_back_or_git_recovers() {
    let repository = shop();
    repository.write(".git/index", "git's own");
    repository.write(".gitignore", "dist/\n");
    repository.write("dist/app.py", "novelty\n");
    let index = Index::new(repository.root.clone(), repository.index.clone(), Secrets::Hide);
    let tracking =
        RefreshOptions { tracked: &|_| Some(crate::repository::tracking(["dist/app.py"])), ..options() };
    let is_indexed = || {
        std::thread::sleep(Duration::from_millis(50));
        index.refresh(&tracking).unwrap().snapshot.has_file("dist/app.py")
    };
    assert!(!settled(&index).has_file("dist/app.py"), "git does not answer these options");
    assert!(is_indexed());
    fs::remove_dir_all(repository.root.join("dist")).unwrap();
    assert!(!is_indexed() && !is_indexed());
    repository.write("dist/app.py", "novelty\n");
    assert!(is_indexed());
}
