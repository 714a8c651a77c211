//! Which files of a repository are looked at.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use inquest_index::{Error, refresh};

use crate::repository::{Repository, options};

fn git(repository: &Repository, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    let output = command.args(arguments).current_dir(&repository.root).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn gitignore_is_read_as_git_reads_it_with_or_without_a_repository() {
    let sources = "plugins/app/a.py plugins/other/a.py Library/a.py src/Library/a.py src/out.log src/keep.log \
        out/keep.log .github/ci.yml a.c";
    let repository = Repository::with(&sources.split(' ').map(|path| (path, "text\n")).collect::<Vec<_>>());
    repository
        .write(".gitignore", "plugins/*\r\n!plugins/app\n/Library/\n*.log\nout/\n!out/keep.log\n[broken\n");
    repository.write("src/.gitignore", "!keep.log\n");
    fs::write(repository.outside.path().join(".gitignore"), "*.py\n").unwrap();
    let without_git = repository.paths();

    git(&repository, &["init", "-q"]);
    let listed = git(&repository, &["ls-files", "--others", "--exclude-standard"]);
    assert!(listed.contains("plugins/app/a.py") && !listed.contains("plugins/other"));
    assert_eq!(repository.paths(), listed.lines().collect::<Vec<_>>());
    assert_eq!(without_git, repository.paths());
}

#[test]
fn another_tools_ignore_file_is_not_obeyed() {
    let repository = Repository::with(&[(".ignore", "*\n"), (".dockerignore", "*\n"), ("main.py", "pass\n")]);
    assert!(repository.paths().contains(&"main.py".to_owned()));
}

#[test]
fn a_folder_inside_a_repository_obeys_the_rules_above_unless_they_hide_it_all() {
    let repository = Repository::with(&[
        (".gitignore", "*.tmp\nscratch/*\n"),
        ("src/a.py", "pass\n"),
        ("src/a.tmp", "pass\n"),
        ("scratch/b.py", "pass\n"),
    ]);
    git(&repository, &["init", "-q"]);
    for (folder, only) in [("src", "a.py"), ("scratch", "b.py")] {
        let snapshot =
            refresh(&repository.root.join(folder), &repository.index, &options()).unwrap().snapshot;
        assert_eq!(snapshot.paths().collect::<Vec<_>>(), [only]);
    }
}

#[test]
fn nothing_to_index_is_an_error_that_says_why() {
    let repository = Repository::with(&[]);
    let complaint = || repository.refresh_as(&options()).unwrap_err().to_string();
    assert!(complaint().contains("it has no files, or git ignores them all"));
    repository.write("logo.png", "x");
    assert!(complaint().contains("every file was skipped (logo.png: binary)"));
    repository.write(".gitignore", "/*\n");
    assert!(complaint().contains("its .gitignore leaves out every file"));
    for not_a_folder in ["missing", "logo.png"] {
        let refreshed = refresh(&repository.root.join(not_a_folder), &repository.index, &options());
        assert!(matches!(refreshed, Err(Error::Root { .. })));
    }
}

#[test]
fn links_are_reported_and_not_followed() {
    let repository = Repository::with(&[("main.py", "pass\n")]);
    fs::write(repository.outside.path().join("private.txt"), "outside\n").unwrap();
    symlink(".", repository.root.join("loop")).unwrap();
    symlink("../private.txt", repository.root.join("out.txt")).unwrap();
    assert_eq!(repository.paths(), ["main.py"]);
    assert_eq!(
        repository.skipped(),
        ["loop", "out.txt"].map(|path| format!("{path}: a symbolic link, which is not followed"))
    );
}

#[test]
fn submodules_and_linked_worktrees_are_indexed_without_their_bookkeeping() {
    let library = Repository::with(&[("lib.py", "pass\n")]);
    let repository = Repository::with(&[("main.py", "pass\n")]);
    for each in [&library, &repository] {
        git(each, &["init", "-q"]);
        git(each, &["add", "."]);
        git(each, &["commit", "-qm", "Start"]);
    }
    git(&repository, &["worktree", "add", "-q", "../linked"]);
    git(
        &repository,
        &[
            "-c",
            "protocol.file.allow=always",
            "submodule",
            "add",
            "-q",
            library.root.to_str().unwrap(),
            "lib",
        ],
    );
    assert_eq!(repository.paths(), [".gitmodules", "lib/lib.py", "main.py"]);
    let linked = refresh(&repository.outside.path().join("linked"), &repository.index, &options()).unwrap();
    assert_eq!(linked.snapshot.paths().collect::<Vec<_>>(), ["main.py"]);
}

#[test]
fn an_index_inside_its_repository_does_not_index_itself() {
    let mut repository = Repository::with(&[("main.py", "pass\n")]);
    repository.index = repository.root.join("data/index");
    repository.refresh();
    assert_eq!((repository.paths(), repository.skipped()), (vec!["main.py".to_owned()], vec![]));
}
