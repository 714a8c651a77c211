//! What piles up with use: traces, very long lines, and folders that move or go.

use std::fs;

use serde_json::json;

use crate::shop::{QUESTION, shopkeeper};
use crate::user::{assert_says, column, verified_citations};

#[test]
fn traces_are_stored_small_and_pruning_gives_their_space_back() {
    let user = shopkeeper();
    let size = || user.path("data/inquest.db").metadata().unwrap().len();
    user.text(&["index"]);
    let empty = size();
    for _ in 0..8 {
        user.text(&["ask", QUESTION]);
    }
    let (full, last) = (size(), user.last_trace());
    assert!((full - empty) * 3 < 8 * last.to_string().len() as u64, "{empty} to {full}");

    assert_says(user.text(&["trace", "prune"]), "Deleted 0 traces and kept 8");
    assert_eq!(user.json(&["trace", "prune", "--older-than", "1"])["deleted"], 0);
    assert_eq!(user.json(&["trace", "prune", "--keep", "1"])["deleted"], 7);
    assert_eq!(user.last_trace(), last);
    assert_eq!(user.json(&["trace", "prune", "--older-than", "0"])["kept"], 0);
    assert!(size() <= empty, "{empty} to {}", size());
}

#[test]
fn a_file_of_one_line_is_quoted_where_it_matters_and_no_further() {
    let user = shopkeeper();
    let filler = "aisle.push(7);".repeat(20_000);
    user.write(
        "shop/stock.js",
        format!("{filler}function restockWalrus(){{return 41}};{filler}restockWalrus();"),
    );
    let reply = user.json(&["ask", "what does restockWalrus return?"]);
    assert!(verified_citations(&reply, &user.cwd) > 0);
    assert_says(&reply["cited_files"][0]["quote"], "return 41");
    let found = user.json(&["search", "restockWalrus"]);
    assert_says(&found["results"][0]["content"], "return 41");
    for printed in [reply, found, user.last_trace(), user.json(&["map", "callers", "restockWalrus"])] {
        assert!(printed.to_string().len() < 100_000, "{} bytes", printed.to_string().len());
    }
}

#[test]
fn a_moved_folder_keeps_its_name_and_another_of_that_name_does_not_take_it() {
    let mut user = shopkeeper();
    user.text(&["index", "--name", "till"]);
    user.cwd = user.path("");
    user.write("archive/.keep", "");
    fs::rename(user.path("shop"), user.path("archive/shop")).unwrap();
    assert_says(&user.json(&["repos", "show", "till"])["problem"], "shop is gone");

    user.write("other/shop/main.py", "def unrelated(): pass\n");
    assert_eq!(user.json(&["ask", "--repo", "other/shop", "unrelated"])["repositories"], json!(["shop"]));
    let reply = user.json(&["ask", "--repo", "archive/shop", QUESTION]);
    assert_eq!((&reply["repositories"], &reply["found"]), (&json!(["till"]), &json!(true)));
    assert_eq!(column(&user.json(&["repos"])["repositories"], "name"), ["shop", "till"]);

    fs::rename(user.path("archive/shop"), user.path("renamed")).unwrap();
    user.text(&["index", "renamed", "--name", "till"]);
    assert_eq!(user.json(&["repos", "show", "till"])["location"], json!(user.path("renamed")));
    assert_says(user.error(&["index", "renamed", "--name", "shop"]), "another repository is called `shop`");
}

#[test]
fn a_removed_worktree_is_listed_as_gone_until_it_is_pruned() {
    let user = shopkeeper();
    user.git(&["worktree", "add", "../feature"]);
    for folder in [".", "../feature"] {
        user.text(&["index", folder]);
    }
    user.git(&["worktree", "remove", "../feature"]);
    assert_says(user.text(&["repos"]), "feature gone");
    assert_eq!(user.json(&["repos", "prune"])["removed"], json!(["feature"]));
    assert!(user.only_data_dir().join("index").exists());
}

#[test]
fn an_agent_gets_the_whole_reason_of_a_commit() {
    let user = shopkeeper();
    user.write("shop/shop/levies.py", "def levy_for(region):\n    return nothing_is_due(region)\n");
    crate::shop::commit(
        &user,
        &format!("Drop the levies\n\n{}The court struck them down.", "Some background. ".repeat(80)),
    );
    let mut agent = crate::graph::client::Client::start(&user, &[]);
    assert_says(agent.text("history", json!({ "path": "shop/levies.py" })), "The court struck them down.");
}
