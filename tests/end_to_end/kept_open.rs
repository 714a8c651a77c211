//! A long-lived process reads a repository again only when it has changed. Its log says when it does.

use std::process::Stdio;

use serde_json::json;

use crate::graph::client::Client;
use crate::server::host::{Host, eventually};
use crate::shop::shopkeeper;
use crate::user::assert_says;

fn readings_in(log: &str) -> usize {
    log.matches("walked").count() + log.matches("opened the index").count()
}

#[test]
fn mcp_keeps_a_repository_open_and_still_sees_an_edit_at_once() {
    let user = shopkeeper();
    let log = user.path("log");
    let mut command = user.command(&["mcp", "--no-vectors", "-v"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(std::fs::File::create(&log).unwrap());
    let mut server = command.spawn().unwrap();
    let mut client = Client::over(server.stdin.take().unwrap(), server.stdout.take().unwrap());
    let readings = || readings_in(&std::fs::read_to_string(&log).unwrap());
    // Until the files are old enough for their stamps to be trusted, each call looks again.
    let settled = eventually("a call that reads nothing again", || {
        let before = readings();
        client.text("search", json!({ "query": "tax" }));
        (before > 0 && readings() == before).then_some(before)
    });
    for _ in 0..5 {
        client.text("search", json!({ "query": "tax" }));
    }
    assert_eq!(readings(), settled);

    user.write("shop/shop/gifts.py", "def gift_wrap(): pass\n");
    assert_says(client.text("search", json!({ "query": "gift_wrap" })), "shop/gifts.py");
    drop(client);
    assert!(server.wait().unwrap().success());
}

#[test]
fn a_server_keeps_a_repository_open_between_its_checks() {
    let mut user = shopkeeper();
    user.set("INQUEST_EMBEDDINGS", "off");
    user.set("INQUEST_LOG", "debug");
    let host = Host::with_shop(&user);
    let mut searches = 0;
    let mut readings_after_a_check = || {
        // For this long, requests share one check.
        std::thread::sleep(std::time::Duration::from_millis(1_100));
        host.post("/api/search", json!({ "query": "tax" })).ok();
        searches += 1;
        let is_logged = |log: &String| log.matches("/api/search").count() == searches;
        readings_in(&eventually("the search's line", || Some(host.log()).filter(is_logged)))
    };
    let settled = readings_after_a_check();
    assert!(settled > 0);
    assert_eq!(readings_after_a_check(), settled);
    user.write("shop/shop/gifts.py", "def gift_wrap(): pass\n");
    assert!(readings_after_a_check() > settled);
}
