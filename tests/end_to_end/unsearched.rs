//! An answer says what it did not search, and searches all that is the project's own.

use serde_json::json;

use crate::shop::{QUESTION, commit, shopkeeper};
use crate::user::{assert_says, column};

fn tables(count: usize) -> String {
    (0..count)
        .map(|number| format!("-- {}\nCREATE TABLE shelf_{number} (id int);\n", "-".repeat(900)))
        .collect()
}

#[test]
fn a_large_schema_is_searched_and_a_file_beyond_the_limit_is_named() {
    let user = shopkeeper();
    user.write("shop/schema.sql", tables(1_200) + "CREATE TABLE loyalty_ledger (points int);\n");
    user.write("shop/stock.json", format!("{{\"walrus_quota\": \"{}\"}}", "x".repeat(1_100_000)));
    user.write("shop/poster.png", vec![0; 1_100_000]);
    assert_eq!(
        user.json(&["ask", "where is loyalty_ledger defined?"])["cited_files"][0]["file_path"],
        "schema.sql"
    );

    let reply = user.json(&["ask", "what is walrus_quota?"]);
    assert_eq!(reply["found"], false);
    assert_says(&reply["answer"], "nowhere in the indexed files");
    assert_says(&reply["answer"], "Not searched: stock.json (larger than 1 MB).");
    assert_eq!(user.json(&["ask", "who calls total_with_tax?"])["known_gaps"], json!([]));
}

#[test]
fn a_sparse_checkout_is_noted_until_it_is_whole() {
    let user = shopkeeper();
    user.git(&["sparse-checkout", "set", "--cone", "shop"]);
    assert_says(&user.json(&["ask", QUESTION])["warnings"], "this sparse checkout leaves out tests;");
    assert_says(&user.json(&["search", "tax"])["warnings"], "this sparse checkout leaves out tests;");
    assert_says(user.error(&["read", "tests/test_pricing.py"]), "not in this sparse checkout");
    user.git(&["sparse-checkout", "disable"]);
    std::fs::remove_file(user.path("shop/README.md")).unwrap();
    assert_eq!(user.json(&["ask", QUESTION])["warnings"], json!([]));
}

#[test]
fn a_submodule_that_is_not_checked_out_is_named() {
    let user = shopkeeper();
    let head = user.git(&["rev-parse", "HEAD"]);
    user.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},engine", head.trim())]);
    std::fs::create_dir(user.path("shop/engine")).unwrap();
    let reply = user.json(&["ask", "what is walrus_quota?"]);
    assert_says(&reply["answer"], "Not searched: engine (a submodule that is not checked out).");
}

#[test]
fn a_command_is_indexed_under_a_name_that_secrets_are_not() {
    let user = shopkeeper();
    user.write("shop/bin/kubeconfig", "#!/bin/sh\nprint_cluster_address\n");
    user.write("shop/deploy/kubeconfig", "users: []\n");
    commit(&user, "Reach the cluster");
    user.text(&["index"]);
    assert_eq!(column(&user.json(&["repos", "show"])["skipped"], "path"), ["deploy/kubeconfig"]);
}

#[test]
fn a_setting_of_the_wrong_kind_is_refused_in_plain_words() {
    let mut user = shopkeeper();
    for (config, advice) in [
        (
            "[storage]\ntrace_days = \"30\"",
            "line 2: this takes a whole number from 0 up, so write 30 without the quotes",
        ),
        ("[storage]\ntrace_days = -1", "line 2: this number is out of range"),
        ("keep_secrets = 'false'", "so write false without the quotes"),
        ("[graph]\ntimeout_ms = 1.5", "this takes a whole number from 1 up"),
        ("[vectors]\napi_key = 12345678", "line 2: this takes text in quotes"),
    ] {
        user.write("data/config.toml", config);
        assert_says(user.error(&["repos"]), advice);
    }
    user.write("data/config.toml", "");
    user.set("INQUEST_TRACE_DAYS", "30d");
    assert_says(user.error(&["repos"]), "give a whole number from 0 up, with no unit");
}
