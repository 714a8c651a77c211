//! A repository's settings and the caller's environment run nothing and change no result.

use std::fs;
use std::path::{Path, PathBuf};

use inquest_git::{Error, Remote};

use crate::repo::*;

fn snapshot(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: PathBuf| {
        if path.is_dir() { snapshot(&path) } else { vec![(path.clone(), fs::read(path).unwrap())] }
    };
    paths.into_iter().flat_map(read).collect()
}

/// Makes HEAD look signed, so that showing its signature would run `gpg.program`.
fn sign_head(repo: &Repo) {
    let signature = "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n";
    let file = repo.beside("signed");
    fs::write(&file, repo.git(&["cat-file", "commit", "HEAD"]).replacen("\n\n", signature, 1)).unwrap();
    let signed = repo.git(&["hash-object", "-w", "-t", "commit", file.to_str().unwrap()]);
    repo.git(&["update-ref", "HEAD", &signed]);
}

#[test]
fn a_repositorys_settings_run_nothing_and_change_nothing() {
    let repo = Repo::with_decision("größe.py");
    sign_head(&repo);
    repo.git(&["remote", "add", "origin", "https://github.com/acme/shop"]);
    let plain = repo.explain("größe.py");
    assert_decided(&plain);
    fs::remove_dir_all(repo.beside("cache")).unwrap();

    repo.git(&["notes", "add", "-m", "A note"]);
    repo.git(&["replace", "--graft", "HEAD"]);
    repo.write(".mailmap", "Other <test@example.com>");
    repo.write(".gitattributes", "* diff=mark filter=mark");
    repo.write("größe.py", after());
    let program = marking_program(&repo, &repo.beside("mark"));
    for hook in ["post-index-change", "reference-transaction", "pre-auto-gc"] {
        marking_program(&repo, &repo.root.join(".git/hooks").join(hook));
    }
    let programs = "core.fsmonitor core.pager pager.diff-tree pager.rev-list diff.external diff.mark.command \
        diff.mark.textconv filter.mark.clean filter.mark.smudge gpg.program core.alternateRefsCommand";
    let looks = "color.ui=always log.showSignature=true log.decorate=full log.date=relative log.mailmap=true \
        log.showRoot=false log.diffMerges=off format.pretty=oneline diff.renames=copies diff.noprefix=true \
        diff.orderFile=missing diff.relative=true core.abbrev=5 core.quotePath=true \
        i18n.logOutputEncoding=UTF-16 notes.displayRef=refs/notes/*";
    let programs = programs.split(' ').map(|key| (key, program.as_str()));
    for (key, value) in programs.chain(looks.split(' ').filter_map(|pair| pair.split_once('='))) {
        repo.git(&["config", key, value]);
    }

    let before = snapshot(&repo.root);
    assert_eq!(repo.explain("größe.py").commits, plain.commits);
    assert!(repo.history().permalinks().unwrap().file("größe.py", 1, 2).is_some());
    let tracked = inquest_git::tracked_files(&repo.root.canonicalize().unwrap(), &never_cancelled()).unwrap();
    assert!(tracked.unwrap().checked_out.contains(&"größe.py".to_owned()));
    assert_nothing_ran(&repo);
    assert!(snapshot(&repo.root) == before, "the repository was written to");

    repo.git(&["add", "-A"]);
    assert!(repo.beside("ran").exists(), "these settings should make plain git run the program");
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let repo = Repo::with_decision("tax.py");
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = repo.beside("partial");
    repo.git(&["clone", "--filter=blob:none", &repo.url(), clone.to_str().unwrap()]);
    let program = marking_program(&repo, &repo.beside("mark"));
    repo.git_in(&clone, &["config", "remote.origin.url", &format!("ext::{program}")]);
    repo.git_in(&clone, &["config", "protocol.ext.allow", "always"]);
    assert_gap(&repo.explain_at(&clone, "tax.py"), "missing from this clone");
    assert_nothing_ran(&repo);
}

#[test]
fn variables_inherited_from_a_hook_are_cleared() {
    let other = Repo::new();
    other.commit("Another repository");
    let (git_dir, index) = (other.root.join(".git"), other.root.join(".git/index"));
    let before = snapshot(&other.root);
    let variables = [
        ("GIT_DIR", git_dir.as_ref()),
        ("GIT_WORK_TREE", other.root.as_ref()),
        ("GIT_INDEX_FILE", index.as_ref()),
    ];
    if in_environment("settings::variables_inherited_from_a_hook_are_cleared", &variables) {
        let repo = Repo::with_decision("tax.py");
        Remote::parse(&repo.url())
            .unwrap()
            .sync(&repo.beside("clone"), None, None, &|_| {}, &never_cancelled())
            .unwrap();
        assert_decided(&repo.explain_at(&repo.beside("clone"), "tax.py"));
    }
    assert!(snapshot(&other.root) == before);
}

#[test]
fn a_missing_git_is_a_gap_and_a_clear_error() {
    if in_environment(
        "settings::a_missing_git_is_a_gap_and_a_clear_error",
        &[("PATH", "/nonexistent".as_ref())],
    ) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(".git"), "gitdir: elsewhere").unwrap();
        let history = inquest_history::History::new(folder.path(), &folder.path().join("cache"));
        assert_gap(&history.explain(QUESTION, &[], 5, AMPLE, &never_cancelled()), "git is not installed");
        let synced = Remote::parse("file:///a/b").unwrap().sync(
            &folder.path().join("clone"),
            None,
            None,
            &|_| {},
            &never_cancelled(),
        );
        assert!(matches!(synced, Err(Error::GitMissing)));
        assert!(matches!(inquest_git::version(), Err(Error::GitMissing)));
    }
}
