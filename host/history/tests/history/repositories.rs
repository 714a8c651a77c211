//! The shapes that repositories come in, and the stored index as they change.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use inquest_git::Error;
use inquest_git::{Remote, work_tree_root};
use inquest_history::History;

use crate::repo::*;

#[test]
fn a_folder_without_git_is_a_gap() {
    let repo = Repo::new();
    fs::remove_dir_all(repo.root.join(".git")).unwrap();
    repo.write("tax.py", BEFORE);
    assert_gap(&repo.explain("tax.py"), "not a git repository");
    assert_eq!(repo.history().update(AMPLE, &never_cancelled()).unwrap(), 0);
    assert_eq!(work_tree_root(&repo.root), None);
}

#[test]
fn a_repository_without_commits_is_a_gap() {
    let repo = Repo::new();
    repo.write("tax.py", BEFORE);
    assert_gap(&repo.explain("tax.py"), "no commits");
    assert_eq!(repo.history().update(AMPLE, &never_cancelled()).unwrap(), 0);
}

#[test]
fn a_damaged_repository_is_a_gap() {
    let repo = Repo::with_decision("tax.py");
    repo.write(".git/config", "[broken");
    assert_gap(&repo.explain("tax.py"), "could not be read: bad config");
    assert!(repo.history().update(AMPLE, &never_cancelled()).is_err());
}

#[test]
fn an_untracked_file_is_a_gap() {
    let repo = Repo::with_decision("tax.py");
    repo.write("new.py", BEFORE);
    assert_gap(&repo.explain("new.py"), "new.py is not committed");
}

#[test]
fn a_shallow_clone_is_a_gap_until_it_is_deepened() {
    let repo = Repo::with_decision("tax.py");
    repo.change("README", "Shop", "Say why the tax is rounded half up");
    let clone = repo.beside("shallow");
    repo.git(&["clone", "--depth=1", &repo.url(), clone.to_str().unwrap()]);
    let explained = repo.explain_at(&clone, "tax.py");
    assert_gap(&explained, "shallow clone");
    // The oldest commit of the clone only seems to have written every line.
    assert_eq!(subjects(&explained), [""; 0]);

    repo.git_in(&clone, &["fetch", "--unshallow"]);
    assert_decided(&repo.explain_at(&clone, "tax.py"));
}

#[test]
fn a_subfolder_has_paths_of_its_own_and_only_its_own_commits() {
    let repo = Repo::with_decision("services/shop/tax.py");
    repo.change("elsewhere.py", "pass", "Round the tax half up elsewhere");
    let folder = repo.root.join("services/shop");
    let explained = repo.explain_at(&folder, "tax.py");
    assert_decided(&explained);
    assert_eq!(explained.commits.len(), 2);
    assert_eq!(explained.commits[0].files_changed, ["tax.py"]);
    assert_eq!(work_tree_root(&folder.join("tax.py")), Some(repo.root));
}

#[test]
fn a_linked_worktree_has_its_history() {
    let repo = Repo::with_decision("tax.py");
    let linked = repo.beside("linked");
    repo.git(&["worktree", "add", linked.to_str().unwrap()]);
    assert_decided(&repo.explain_at(&linked, "tax.py"));
    assert_eq!(work_tree_root(&linked), Some(linked));
}

#[test]
fn a_submodule_is_a_gap_from_outside_and_has_its_history_from_inside() {
    let (outer, inner) = (Repo::with_decision("own.py"), Repo::with_decision("tax.py"));
    outer.git(&["submodule", "add", &inner.url(), "vendor/shop"]);
    outer.commit("Vendor the shop");
    assert_gap(&outer.explain("vendor/shop/tax.py"), "vendor/shop is a repository of its own");
    let folder = outer.root.join("vendor/shop");
    assert_decided(&inner.explain_at(&folder, "tax.py"));
    assert_eq!(work_tree_root(&folder), Some(folder));
}

#[test]
fn sha256_repositories_have_their_history() {
    let repo = Repo::with_options(&["--object-format=sha256"]);
    repo.decide("tax.py");
    Remote::parse(&repo.url())
        .unwrap()
        .sync(&repo.beside("clone"), None, None, &|_| {}, &never_cancelled())
        .unwrap();
    assert_decided(&repo.explain_at(&repo.beside("clone"), "tax.py"));
}

#[test]
fn the_index_follows_commits_rewrites_and_branch_switches() {
    let repo = Repo::with_decision("tax.py");
    let history = repo.history();
    let check = |count| {
        assert_eq!(history.update(AMPLE, &never_cancelled()).unwrap(), count);
        let ask = |history: &History| {
            history.explain(QUESTION, &[span("tax.py", 1, &after())], 10, AMPLE, &never_cancelled()).commits
        };
        let fresh = tempfile::tempdir().unwrap();
        assert_eq!(ask(&history), ask(&History::new(&repo.root, fresh.path())));
    };
    check(2);
    repo.git(&["checkout", "-b", "side"]);
    repo.change("tax.py", BEFORE, "Stop rounding the tax");
    check(3);
    repo.git(&["checkout", "main"]);
    check(2);
    repo.git(&["branch", "-D", "side"]);
    repo.git(&["commit", "--amend", "-m", "Round the tax"]);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "--prune=now"]);
    check(2);
}

fn object_file(repo: &Repo, name: &str) -> PathBuf {
    let hash = repo.git(&["rev-parse", name]);
    repo.root.join(".git/objects").join(&hash[..2]).join(&hash[2..])
}

/// Puts a pipe in an object's place, which git then waits on for ever. Returns what undoes that.
fn block_object(repo: &Repo, name: &str) -> impl FnOnce() {
    let (file, moved) = (object_file(repo, name), repo.beside("object"));
    fs::rename(&file, &moved).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&file).status().unwrap().success());
    || fs::rename(moved, file).unwrap()
}

fn cache_files(repo: &Repo) -> Vec<PathBuf> {
    let lines = fs::read_dir(repo.beside("cache/lines")).unwrap().map(|entry| entry.unwrap().path());
    lines.chain([repo.beside("cache/commits")]).collect()
}

#[test]
fn what_was_read_once_is_not_read_from_git_again() {
    let repo = Repo::with_decision("tax.py");
    assert_decided(&repo.explain("tax.py"));
    for file in ["HEAD~:tax.py", "HEAD~^{tree}"].map(|name| object_file(&repo, name)) {
        fs::remove_file(file).unwrap();
    }
    repo.change("README", "Shop", "Add a README");
    assert_decided(&repo.explain("tax.py"));
}

#[test]
fn a_damaged_or_foreign_cache_is_rebuilt() {
    let repo = Repo::with_decision("tax.py");
    assert_decided(&repo.explain("tax.py"));
    let damages: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.last_mut().unwrap() ^= 1,
        |bytes| bytes["inquest history ".len()] = b'9',
    ];
    for (file, damage) in cache_files(&repo).iter().flat_map(|file| damages.map(|damage| (file, damage))) {
        let sound = fs::read(file).unwrap();
        let mut bytes = sound.clone();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
        assert_decided(&repo.explain("tax.py"));
        assert_eq!(fs::read(file).unwrap(), sound);
    }
}

#[test]
fn a_cache_that_cannot_be_written_fails_an_update_but_no_question() {
    let repo = Repo::with_decision("tax.py");
    fs::write(repo.beside("cache"), "a file in the way").unwrap();
    assert!(repo.history().update(AMPLE, &never_cancelled()).unwrap_err().to_string().contains("cache"));
    assert_decided(&repo.explain("tax.py"));
}

#[test]
fn eight_questions_at_once_on_a_cold_cache_all_succeed() {
    let repo = Repo::with_decision("tax.py");
    thread::scope(|scope| {
        for history in [(); 8].map(|()| repo.history()) {
            scope.spawn(move || {
                assert_decided(&history.explain(
                    QUESTION,
                    &[span("tax.py", 1, &after())],
                    5,
                    AMPLE,
                    &never_cancelled(),
                ))
            });
        }
    });
}

#[test]
fn a_spent_budget_is_a_gap_and_spoils_nothing() {
    let repo = Repo::with_decision("tax.py");
    let explained = repo.history().explain(
        QUESTION,
        &[span("tax.py", 1, &after())],
        5,
        Duration::ZERO,
        &never_cancelled(),
    );
    assert_gap(&explained, "Time ran out");
    assert_eq!(repo.history().update(Duration::MAX, &never_cancelled()).unwrap(), 2);
    assert_decided(&repo.explain("tax.py"));
}

#[test]
fn a_git_that_hangs_is_stopped_and_the_rest_is_kept() {
    let repo = Repo::with_decision("tax.py");
    repo.change("tax.py", after() + "LIMIT = 5\n", "Add a limit");
    repo.history().update(AMPLE, &never_cancelled()).unwrap();
    let unblock = block_object(&repo, "HEAD~2:tax.py");
    let spans = [span("tax.py", 1, &(after() + "LIMIT = 5\n"))];
    let explained = repo.history().explain(QUESTION, &spans, 5, Duration::from_secs(4), &never_cancelled());
    assert_gap(&explained, "Time ran out");
    assert_eq!(subjects(&explained), ["Add a limit"]);

    unblock();
    assert_eq!(subjects(&repo.explain("tax.py")).len(), 3);
}

#[test]
fn an_index_that_was_cut_short_is_used_and_later_finished() {
    let repo = Repo::with_decision("tax.py");
    for n in 0..4 {
        repo.change("VERSION", n.to_string(), &format!("Release version{n}"));
    }
    let unblock = block_object(&repo, "HEAD~5^{tree}");
    let explained = repo.history().explain("version3", &[], 5, Duration::from_secs(6), &never_cancelled());
    assert_gap(&explained, "partly indexed");
    assert_eq!(explained.commits[0].message, "Release version3");

    unblock();
    assert_eq!(repo.history().update(AMPLE, &never_cancelled()).unwrap(), 6);
    assert_decided(&repo.explain("tax.py"));
}

#[test]
fn cancelling_ends_git_and_spoils_nothing() {
    let repo = Repo::with_decision("tax.py");
    let (history, config) = (repo.history(), repo.root.join(".git/config"));
    let updated = cancel_while_git_reads(&config, |cancel| history.update(AMPLE, cancel));
    assert!(matches!(updated, Err(Error::Cancelled)), "{updated:?}");

    let spans = [span("tax.py", 1, &after())];
    let explained =
        cancel_while_git_reads(&config, |cancel| history.explain(QUESTION, &spans, 5, AMPLE, cancel));
    assert_gap(&explained, "cancelled");
    assert_decided(&history.explain(QUESTION, &spans, 5, AMPLE, &never_cancelled()));
}

#[test]
fn cancelling_ends_the_git_that_reads_old_versions() {
    let repo = Repo::with_decision("tax.py");
    let history = repo.history();
    history.update(AMPLE, &never_cancelled()).unwrap();
    // Git waits for ever on this object, so the question ends only if that git is killed.
    let unblock = block_object(&repo, "HEAD~:tax.py");
    let spans = [span("tax.py", 1, &after())];
    let cancel = tokio_util::sync::CancellationToken::new();
    thread::scope(|scope| {
        let asking = scope.spawn(|| history.explain(QUESTION, &spans, 5, Duration::MAX, &cancel));
        thread::sleep(Duration::from_millis(500));
        cancel.cancel();
        assert_gap(&asking.join().unwrap(), "cancelled");
    });
    unblock();
    assert_decided(&repo.explain("tax.py"));
}

#[test]
fn a_history_that_stays_open_shows_each_new_commit_to_every_thread() {
    let repo = Repo::with_decision("tax.py");
    repo.git(&["config", "remote.origin.url", "https://github.com/a/b"]);
    let history = repo.history();
    for round in 0..4 {
        let line = format!("limit_{round} = value_{round}\n");
        let head = repo.change("limits.py", &line, &format!("Set limit{round}"));
        let check = || {
            let explained =
                history.explain(&line, &[span("limits.py", 1, &line)], 1, AMPLE, &never_cancelled());
            assert_eq!(explained.commits[0].hash, head);
            assert!(history.permalinks().unwrap().file("limits.py", 1, 1).unwrap().contains(&head));
        };
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(check);
            }
        });
    }
}
