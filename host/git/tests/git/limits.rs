//! Clones at a given commit, and within the limits of a service.

use std::fs;

use inquest_git::{Error, Limits, Remote};
use inquest_stand_in::{Reply, Server};

use crate::repo::*;

fn ample() -> Limits {
    Limits { time: AMPLE, megabytes: 1_000 }
}

fn sync(repo: &Repo, url: &str, commit: Option<&str>, limits: Option<&Limits>) -> Result<String, Error> {
    Remote::parse(url)?.sync(&repo.beside("clone"), commit, limits, &|_| {}, &never_cancelled())
}

#[test]
fn a_given_commit_is_checked_out_and_fetched_only_if_need_be() {
    let repo = Repo::new();
    let (first, second) = (repo.change("a.py", "one", "First"), repo.change("a.py", "two", "Second"));
    let at = |url: &str, commit| {
        let found = sync(&repo, url, commit, Some(&ample()))?;
        Ok::<_, Error>((found, fs::read_to_string(repo.beside("clone/a.py")).unwrap()))
    };
    assert_eq!(at(&repo.url(), Some(&first)).unwrap(), (first.clone(), "one".into()));
    assert_eq!(at(&format!("{}-gone", repo.url()), Some(&second)).unwrap(), (second.clone(), "two".into()));

    let pushed_over = repo.change("a.py", "three", "Third");
    repo.git(&["reset", "--hard", &first]);
    assert_eq!(at(&repo.url(), Some(&pushed_over)).unwrap().1, "three");
    assert_eq!(at(&repo.url(), None).unwrap().0, first);
    let unknown = "1".repeat(40);
    for commit in [unknown.as_str(), "--help"] {
        assert!(matches!(at(&repo.url(), Some(commit)), Err(Error::NoSuchCommit { .. })));
    }
}

#[test]
fn files_that_pack_small_still_count_at_their_size() {
    let repo = Repo::new();
    repo.change("small.txt", "x", "Start");
    let limits = Limits { megabytes: 1, ..ample() };
    sync(&repo, &repo.url(), None, Some(&limits)).unwrap();
    repo.change("large.txt", "x".repeat(2_000_000), "Grow");
    assert!(matches!(sync(&repo, &repo.url(), None, Some(&limits)), Err(Error::TooLarge { .. })));
    assert!(repo.beside("clone/small.txt").exists() && !repo.beside("clone/large.txt").exists());
}

#[test]
fn history_counts_towards_the_size() {
    let repo = Repo::new();
    let noise = (0..200_000u64).flat_map(|n| xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes()).to_le_bytes());
    repo.change("data", noise.collect::<Vec<_>>(), "Add noise");
    repo.change("data", "x", "Take it out");
    let outcome = sync(&repo, &repo.url(), None, Some(&Limits { megabytes: 1, ..ample() }));
    assert!(matches!(outcome, Err(Error::TooLarge { .. })) && !repo.beside("clone").exists());
}

#[test]
fn a_server_that_stalls_is_left_when_time_is_up() {
    let (repo, server) = (Repo::new(), Server::start(|_| Reply::stall()));
    let url = format!("{}/shop", server.url());
    let brief = Limits { time: std::time::Duration::from_secs(1), ..ample() };
    assert!(matches!(sync(&repo, &url, None, Some(&brief)), Err(Error::TooSlow { .. })));
    server.wait_until_abandoned();
}

#[test]
fn under_limits_a_redirect_is_not_followed_but_the_suffix_is_tried() {
    let (repo, elsewhere) = (Repo::new(), Server::start(|_| Reply::text(200, "")));
    let target = elsewhere.url();
    let server = Server::start(move |request| match request.path.as_str() {
        path if path.starts_with("/plain.git/") => Reply::text(200, ""),
        path => Reply::text(301, "").with_header("location", &format!("{target}{path}")),
    });
    let outcome = |name: &str, limits| sync(&repo, &format!("{}/{name}", server.url()), None, limits);
    let limits = ample();
    assert!(matches!(outcome("moved", Some(&limits)), Err(Error::Redirected(_))));
    assert!(
        matches!(outcome("plain", Some(&limits)), Err(Error::EmptyRemote(url)) if url.ends_with("plain.git"))
    );
    assert!(elsewhere.received().is_empty());
    assert!(matches!(outcome("moved", None), Err(Error::EmptyRemote(_))) && !elsewhere.received().is_empty());
}
