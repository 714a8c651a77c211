//! A plugin in place of the built-in chunker, for the files that the config file chooses.

use super::guest;
use crate::shop::shopkeeper;
use crate::user::{User, assert_says, column};

const NOTES: &str = "apples are red\nbananas are yellow\n";

fn configure(user: &User, name: &str, keys: &str) {
    user.write("data/config.toml", format!("[[chunker]]\ncomponent = {:?}\n{keys}", guest(name)));
}

/// The name of the best chunk for a word in a file.
fn chunk_with(user: &User, word: &str, path: &str) -> String {
    column(&user.json(&["search", word, "--path", path])["results"], "chunk_name")[0].to_owned()
}

#[test]
fn only_the_chosen_files_go_to_the_plugin_and_changing_the_choice_rebuilds_the_index() {
    let user = shopkeeper();
    user.write("shop/docs/fruit.list", NOTES);
    user.write("shop/fruit.txt", NOTES);
    let names = || ["docs/fruit.list", "fruit.txt"].map(|path| chunk_with(&user, "bananas", path));
    assert_eq!(names(), ["", ""]);
    configure(&user, "splitter", "files = ['*.list']");
    assert_eq!(names(), ["line 2", ""]);
    assert_eq!(chunk_with(&user, "grams", "shop/shipping.py"), "parcel_weight");
    configure(&user, "splitter", "files = ['*.txt']");
    assert_eq!(names(), ["", "line 2"]);
    user.write("data/config.toml", "");
    assert_eq!(names(), ["", ""]);
}

#[test]
fn a_file_on_which_the_plugin_misbehaves_is_cut_by_the_built_in_chunker_and_the_next_by_the_plugin() {
    let causes = [
        ("overshoot", "a chunk of lines 1-4294967295 follows line 0 of 4"),
        ("allocate", "it went over its memory limit"),
        ("panic", "it crashed"),
    ];
    for (act, cause) in causes {
        let user = shopkeeper();
        user.write("shop/a.md", format!("{act}\n# Fruit\n{NOTES}"));
        user.write("shop/b.md", format!("behave\n# Fruit\n{NOTES}"));
        configure(&user, "splitter", "files = ['*.md']");
        assert_says(&user.json(&["ask", "bananas"])["warnings"], &format!("which failed on a.md: {cause}"));
        assert_eq!(["a.md", "b.md"].map(|path| chunk_with(&user, "bananas", path)), ["Fruit", "line 4"]);
    }
}

#[test]
fn a_chunker_that_cannot_work_is_refused_and_the_index_is_kept() {
    let user = shopkeeper();
    user.text(&["search", "tax"]);
    let refusals = [
        ("splitter", "files = ['*.md']\nsha256 = '00'", "not the one that is pinned"),
        ("splitter", "files = []", "`files` is empty"),
        ("splitter", "files = ['[']", "`[` is not valid"),
        ("splitter", "file = ['*.md']", "Did you mean `files`?"),
        ("empty", "files = ['*.md']", "it is an agent, not a chunker"),
    ];
    for (name, keys, reason) in refusals {
        configure(&user, name, keys);
        assert_says(user.error(&["search", "tax"]), reason);
    }
    user.write("data/config.toml", "");
    assert!(!user.text(&["ask", "tax"]).contains("rebuilt"));

    let sha256 = &user.json(&["plugin", "check", guest("splitter").to_str().unwrap()])["sha256"];
    configure(&user, "splitter", &format!("files = ['*.md']\nsha256 = {sha256}"));
    assert_eq!(chunk_with(&user, "sells", "README.md"), "line 3");
}
