//! An index that has to be derived again loses nothing else, and goes on answering meanwhile.
//! A change of chunker stands in for a new release.

use std::fs::{self, File};

use serde_json::json;

use crate::guests::guest;
use crate::server::host::{Host, eventually};
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says, column};
use crate::vectors::with_endpoint;

/// With it, the README's last line is a chunk named `line 3`.
fn change_chunker(user: &User) {
    user.write(
        "data/config.toml",
        format!("[[chunker]]\ncomponent = {:?}\nfiles = ['*.md']", guest("old-chunker")),
    );
}

fn add_by_url(user: &User) {
    user.text(&["index", &format!("file://{}", user.cwd.display()), "--name", "cloned", "--no-vectors"]);
}

#[test]
fn the_register_traces_conversations_and_vectors_survive() {
    let (user, _endpoint) = with_endpoint();
    user.text(&["index", "--name", "till"]);
    let first = user.json(&["ask", QUESTION]);
    change_chunker(&user);

    let follow_up = user.json(&["ask", "--continue", "who calls it?"]);
    assert_says(&follow_up["warnings"], "has been rebuilt");
    assert_eq!(follow_up["session_id"], first["session_id"]);
    assert_eq!(follow_up["repositories"], json!(["till"]));
    assert_eq!(user.json(&["trace", first["trace_id"].as_str().unwrap()])["reply"], first);
    assert_eq!(user.json(&["search", "postage heaviness"])["results"][0]["file_path"], "shop/shipping.py");
}

#[test]
fn a_repository_that_was_added_by_url_is_cut_again_even_if_its_remote_is_gone() {
    let mut user = shopkeeper();
    add_by_url(&user);
    user.cwd = user.path("data");
    fs::remove_dir_all(user.path("shop")).unwrap();
    let readme = || user.json(&["search", "--repo", "cloned", "sells", "--path", "*.md"]);
    assert_eq!(readme()["results"][0]["chunk_name"], "Shop");
    change_chunker(&user);
    assert_eq!(readme()["results"][0]["chunk_name"], "line 3");

    // With neither a remote nor a clone, the index is all that is left.
    user.write("data/config.toml", "");
    fs::remove_dir_all(user.only_data_dir().join("checkout")).unwrap();
    let found = readme();
    assert_eq!(found["results"][0]["chunk_name"], "line 3");
    assert_says(&found["warnings"], "may not be included");
}

#[test]
fn a_server_answers_from_the_outdated_index_until_the_new_one_is_published() {
    let user = shopkeeper();
    user.text(&["index", "--no-vectors"]);
    change_chunker(&user);
    // Whoever holds this is deriving the index.
    let lock = File::open(user.only_data_dir().join("index/lock")).unwrap();
    lock.lock().unwrap();
    let host = Host::start(&user, &[]);
    let readme = || host.post("/api/search", json!({ "query": "sells", "paths": ["*.md"] })).ok();
    let meanwhile = readme();
    assert_eq!(column(&meanwhile["results"], "chunk_name"), ["Shop"]);
    assert_says(&meanwhile["warnings"], "the latest changes");

    drop(lock);
    eventually("the new index", || (readme()["results"][0]["chunk_name"] == "line 3").then_some(()));
}

#[test]
fn an_outdated_index_answers_although_its_folder_is_gone() {
    let mut user = shopkeeper();
    user.text(&["index", "--no-vectors"]);
    user.cwd = user.path("data");
    fs::remove_dir_all(user.path("shop")).unwrap();
    change_chunker(&user);
    let reply = user.json(&["ask", "--repo", "shop", QUESTION]);
    assert_eq!(reply["cited_files"][0]["file_path"], "shop/pricing.py");
    assert_says(&reply["warnings"], "cannot be read");
    assert_says(user.error(&["index", "shop"]), "put the folder back");
}
