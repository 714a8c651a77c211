//! Which files of a repository are looked at.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use inquest_index::{Error, RefreshOptions};

use crate::repository::{Repository, options, refresh, tracking};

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
fn a_tracked_path_leads_only_to_a_file_that_the_walk_could_have_reached() {
    let repository = Repository::with(&[
        (".gitignore", "lib/\nlink*\n"),
        ("lib/a.py", "pass\n"),
        ("lib/node_modules/b.js", "b\n"),
    ]);
    let private = repository.outside.path().canonicalize().unwrap().join("private.txt");
    fs::write(&private, "outside\n").unwrap();
    symlink("..", repository.root.join("link")).unwrap();
    symlink(&private, repository.root.join("link.txt")).unwrap();
    git(&repository, &["init", "-q"]);
    git(&repository, &["add", "."]);
    let paths = "lib/a.py lib/a.py ./lib/a.py lib//a.py lib lib/gone.py lib/node_modules/b.js .git/config \
        ../private.txt link/private.txt link.txt";
    let tracked = |_: &_| Some(tracking(paths.split(' ').chain(private.to_str())));
    let refreshed = repository.refresh_as(&RefreshOptions { tracked: &tracked, ..options() }).unwrap();
    assert_eq!(refreshed.snapshot.paths().collect::<Vec<_>>(), [".gitignore", "lib/a.py"]);
}

#[test]
fn git_is_asked_again_only_when_its_index_or_the_list_of_files_changes() {
    let repository =
        Repository::with(&[(".gitignore", "a.py\n"), ("a.py", "a\n"), ("b.py", "b\n"), ("c.log", "c\n")]);
    git(&repository, &["init", "-q"]);
    git(&repository, &["add", "-f", "a.py", "b.py"]);
    let asked = AtomicUsize::new(0);
    let tracked = |_: &_| {
        asked.fetch_add(1, Ordering::Relaxed);
        Some(tracking(git(&repository, &["ls-files"]).lines()))
    };
    let look = || {
        let refreshed = repository.refresh_as(&RefreshOptions { tracked: &tracked, ..options() }).unwrap();
        (refreshed.snapshot.paths().skip(1).collect::<Vec<_>>().join(" "), asked.swap(0, Ordering::Relaxed))
    };
    // An index that git has only just written has no stamp to keep the list by.
    let settles_on = |paths: &str| {
        let looks = std::iter::repeat_with(look).inspect(|_| std::thread::sleep(Duration::from_millis(20)));
        assert_eq!(looks.take(500).find(|(_, asked)| *asked == 0).unwrap().0, paths);
    };
    settles_on("a.py b.py c.log");

    repository.write(".gitignore", "*.py\n*.log\n");
    assert_eq!(look(), ("a.py b.py".to_owned(), 1));
    let note = repository.index.join("tracked");
    fs::write(&note, fs::read_to_string(&note).unwrap().replace("b.py", "c.log")).unwrap();
    assert_eq!(look(), ("a.py b.py".to_owned(), 1));
    git(&repository, &["rm", "-q", "--cached", "a.py"]);
    settles_on("b.py");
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

#[test]
fn a_worktree_is_left_out_only_where_the_walk_has_the_same_files_already() {
    let repository = Repository::with(&[("main.py", "pass\n")]);
    git(&repository, &["init", "-q"]);
    git(&repository, &["add", "."]);
    git(&repository, &["commit", "-qm", "Start"]);
    for folder in ["trees/next", "../team/review"] {
        git(&repository, &["worktree", "add", "-q", folder]);
    }
    let indexes = tempfile::tempdir().unwrap();
    let paths_of = |folder: &str| {
        let index_dir = indexes.path().join(format!("of-{folder}"));
        let snapshot =
            refresh(&repository.outside.path().join(folder), &index_dir, &options()).unwrap().snapshot;
        snapshot.paths().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(paths_of(""), "shop/main.py");
    assert_eq!(paths_of("team"), "review/main.py");
    assert_eq!(paths_of("shop/trees/next"), "main.py");
    assert_eq!(repository.skipped(), ["trees/next: another worktree of this repository"]);
    fs::rename(&repository.root, repository.outside.path().join("moved")).unwrap();
    assert_eq!(paths_of("moved"), "main.py");
}
