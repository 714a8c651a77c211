//! A request that is cancelled leaves no git behind.

use std::fs::File;
use std::process::Command;
use std::{env, thread};

use inquest_git::{Error, Limits, Remote, program_of_repository, tracked_files};
use inquest_stand_in::{Reply, Server};
use tokio_util::sync::CancellationToken;

use crate::repo::*;

#[test]
fn a_cancelled_fetch_ends_git_and_its_helper_with_limits_and_without() {
    for limits in [None, Some(Limits { time: AMPLE, megabytes: 1_000 })] {
        let checkout = tempfile::tempdir().unwrap();
        let server = Server::start(|_| Reply::stall());
        let remote = Remote::parse(&format!("{}/shop", server.url())).unwrap();
        let cancel = CancellationToken::new();
        thread::scope(|scope| {
            scope.spawn(|| {
                server.wait_for_requests(1);
                cancel.cancel();
            });
            let outcome = remote.sync(&checkout.path().join("shop"), None, limits.as_ref(), &|_| {}, &cancel);
            assert!(matches!(outcome, Err(Error::Cancelled)), "{outcome:?}");
        });
        // It is git's helper that holds the connection.
        server.wait_until_abandoned();
    }
}

#[test]
fn a_fetch_ends_with_the_process_that_started_it() {
    if let (Ok(url), Ok(checkout)) = (env::var("INQUEST_TEST_URL"), env::var("INQUEST_TEST_CHECKOUT")) {
        let _ = Remote::parse(&url).unwrap().sync(checkout.as_ref(), None, None, &|_| {}, &never_cancelled());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(|_| Reply::stall());
    let mut child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "cancelling::a_fetch_ends_with_the_process_that_started_it"])
        .env("INQUEST_TEST_URL", format!("{}/shop", server.url()))
        .env("INQUEST_TEST_CHECKOUT", folder.path().join("shop"))
        .spawn()
        .unwrap();
    server.wait_for_requests(1);
    child.kill().unwrap();
    child.wait().unwrap();
    server.wait_until_abandoned();
}

#[test]
fn the_wait_for_another_fetch_can_be_cancelled() {
    let repo = Repo::with_decision("tax.py");
    let lock = File::create(repo.beside(".clone.lock")).unwrap();
    lock.lock().unwrap();
    let cancel = CancellationToken::new();
    let on_waiting = |_: &str| cancel.cancel();
    let outcome =
        Remote::parse(&repo.url()).unwrap().sync(&repo.beside("clone"), None, None, &on_waiting, &cancel);
    assert!(matches!(outcome, Err(Error::Cancelled)), "{outcome:?}");
}

#[test]
fn a_cancelled_listing_is_an_error_and_not_an_empty_list() {
    let repo = Repo::with_decision("tax.py");
    let (root, config) = (&repo.root, repo.root.join(".git/config"));
    let listed = cancel_while_git_reads(&config, |cancel| tracked_files(root, cancel));
    assert!(matches!(listed, Err(Error::Cancelled)), "{listed:?}");
    assert_eq!(tracked_files(root, &never_cancelled()).unwrap().unwrap().checked_out, ["tax.py"]);

    let found = cancel_while_git_reads(&config, |cancel| program_of_repository(root, cancel));
    assert!(matches!(found, Err(Error::Cancelled)), "{found:?}");
}
