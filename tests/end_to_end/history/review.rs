//! Reviews of the work tree, the staged change, commits and diffs.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::mailer::*;
use crate::graph::client::Client;
use crate::model::Model;
use crate::server::host::Host;
use crate::shop::{PRICING, TAX_LINE, commit, shopkeeper};
use crate::user::{User, assert_says, column, succeeded};

const OLD_HEAD: &str = "total_with_tax(subtotal, rate)";

/// The shop, where `total_with_tax` has gained a parameter that its test passes and `place_order` does not.
fn with_new_parameter() -> User {
    let user = shopkeeper();
    let longer = PRICING.replace(OLD_HEAD, "total_with_tax(subtotal, rate, region)");
    user.write("shop/shop/pricing.py", longer + "\n\ndef refund(total):\n    return -total\n");
    let test = std::fs::read_to_string(user.path("shop/tests/test_pricing.py")).unwrap();
    user.write("shop/tests/test_pricing.py", test.replace("0.2)", "0.2, 'eu')"));
    user
}

fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let row = |item: &Value| {
        fields.iter().map(|field| item[field].to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
    };
    list.as_array().unwrap().iter().map(row).collect()
}

fn of_diff(user: &User, diff: &str) -> Value {
    let mut child = user
        .command(&["review", "--json", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(diff.as_bytes()).unwrap();
    serde_json::from_str(&succeeded(child.wait_with_output().unwrap())).unwrap()
}

#[track_caller]
fn assert_new_parameter(review: &Value) {
    let changed = ["total_with_tax signature", "refund added", "test_adds_a_fifth modified"];
    assert_eq!(rows(&review["changed"], &["symbol", "change"]), changed);
    let callers =
        ["place_order 5 total_with_tax false true", "test_adds_a_fifth 5 total_with_tax true false"];
    assert_eq!(rows(&review["callers"], &["symbol", "line", "calls", "updated", "left_behind"]), callers);
    assert_eq!(rows(&review["tests"], &["file_path", "name"]), ["tests/test_pricing.py test_adds_a_fifth"]);
    assert_eq!(review["untested"], json!(["refund"]));
}

#[test]
fn one_change_gets_the_same_review_however_it_is_given() {
    let user = with_new_parameter();
    assert_new_parameter(&user.json(&["review"]));
    let diff = user.git(&["diff"]);
    let without_hashes: String =
        diff.split_inclusive('\n').filter(|line| !line.starts_with("index ")).collect();
    assert_new_parameter(&of_diff(&user, &without_hashes));
    assert_says(user.text(&["review", "--staged"]), "Nothing has changed");

    user.git(&["add", "--all"]);
    // A fix that was not staged is no part of the staged change.
    user.write("shop/shop/orders.py", "def place_order(cart):\n    return 0\n");
    assert_new_parameter(&user.json(&["review", "--staged"]));

    user.git(&["checkout", "-b", "regions"]);
    user.git(&["commit", "--message", "Tax by region"]);
    user.git(&["checkout", "--force", "main"]);
    assert_new_parameter(&of_diff(&user, &diff));
    assert_new_parameter(&of_diff(&user, &without_hashes));
    user.write("shop/README.md", "# Shop\n");
    commit(&user, "Say less");
    for revisions in ["regions", "main...regions", "main~..regions"] {
        assert_new_parameter(&user.json(&["review", revisions]));
    }
}

#[test]
fn a_removal_leaves_its_callers_behind_and_a_move_or_an_optional_parameter_does_not() {
    let user = shopkeeper();
    let left_behind = || {
        let mut callers = rows(&user.json(&["review"])["callers"], &["left_behind", "file_path", "line"]);
        callers.retain(|caller| caller.starts_with("true"));
        callers
    };
    user.write(
        "shop/shop/pricing.py",
        PRICING.replace(OLD_HEAD, "total_with_tax(subtotal, rate, region=None)"),
    );
    assert_eq!(left_behind(), [""; 0]);

    let money = std::fs::read_to_string(user.path("shop/shop/money.py")).unwrap();
    user.write("shop/shop/money.py", "PENNY = 1\n");
    user.write("shop/shop/pricing.py", format!("\n\n{PRICING}"));
    assert_eq!(left_behind(), ["true shop/pricing.py 3", "true shop/pricing.py 8"]);

    user.write("shop/shop/rounding.py", money);
    user.write("shop/shop/pricing.py", PRICING.replace("shop.money", "shop.rounding"));
    assert_eq!(left_behind(), [""; 0]);
}

#[test]
fn the_history_names_the_undone_fix_the_forgotten_file_and_the_reviewers() {
    let user = mailer();
    let mut sender = SEND.to_owned();
    for number in 0..5 {
        sender += &format!("\nZONE_{number} = {number}\n");
        write(&user, "zones.md", &format!("There are {number} zones.\n"));
        change_as(&user, "Bo Ek", "sender.py", &sender, "Add a zone");
    }
    let fix = change(
        &user,
        "sender.py",
        &sender.replace("sleep(1)", "sleep(7)"),
        &format!("Slow down\n\n{GATEWAY}"),
    );
    change(&user, "CODEOWNERS", "*.py @acme/post\n", "Name the owners");
    write(&user, "sender.py", &sender);

    let review = user.json(&["review"]);
    assert_eq!(rows(&review["undone"], &["commit", "line", "reason"]), [format!("{fix} 7 {GATEWAY}")]);
    assert_eq!(column(&review["often_changed_with"], "file_path"), ["zones.md"]);
    assert_eq!(column(&review["reviewers"], "name"), ["Ann Lee", "Bo Ek", "@acme/post"]);
    let comment = user.text(&["review", "--markdown"]);
    assert!(comment.contains("**Undoes**") && !comment.contains("@acme"), "{comment}");

    change_as(&user, "Bo Ek", "sender.py", &sender, "Hurry");
    assert_eq!(column(&user.json(&["review", "HEAD"])["reviewers"], "name"), ["Ann Lee", "@acme/post"]);
}

#[test]
fn a_repositorys_filters_do_not_run() {
    let user = with_new_parameter();
    user.write("shop/.git/info/attributes", "* filter=mark diff=mark\n");
    let mark = format!("touch '{}'; cat", user.path("ran").display());
    for key in ["filter.mark.clean", "diff.mark.textconv", "diff.external"] {
        user.git(&["config", key, &mark]);
    }
    assert_new_parameter(&user.json(&["review"]));
    assert!(!user.path("ran").exists());
    user.git(&["add", "--all"]);
    assert!(user.path("ran").exists(), "these settings should make plain git run the program");
}

#[test]
fn it_is_also_a_route_a_tool_a_graph_tool_and_a_question() {
    let user = with_new_parameter();
    let host = Host::with_shop(&user);
    assert_new_parameter(&host.post("/api/review", json!({})).ok());
    assert_says(Client::start(&user, &[]).text("review", json!({})), "Left behind: shop/orders.py:5");
    let detected: Value = serde_json::from_str(&user.text(&["graph", "detect_changes"])).unwrap();
    assert_eq!(detected["changed_files"], json!(["shop/pricing.py", "tests/test_pricing.py"]));
    assert_says(&detected["impacted"], "shop.orders.place_order");
    assert_says(
        user.text(&["ask", "what do my uncommitted changes do?"]),
        "`total_with_tax` in shop/pricing.py has a new signature",
    );

    assert_says(host.post("/api/review", json!({ "rev": "main...nowhere" })).refusal(404), "`nowhere`");
    assert_says(
        host.post("/api/review", json!({ "rev": "HEAD", "staged": true })).refusal(422),
        "only one of",
    );
    assert_says(host.post("/api/review", json!({ "diff": "hello" })).refusal(422), "no unified diff");
    user.write("outside.py", "def plan(): pass\n");
    let escaping = "--- a/../outside.py\n+++ b/../outside.py\n@@ -1,0 +2 @@\n+x = 1\n";
    assert_eq!(host.post("/api/review", json!({ "diff": escaping })).ok()["files"], json!([]));
}

#[test]
fn with_a_model_the_agents_write_a_summary_from_the_review() {
    let (user, model) = Model::scripted(|call| call.good_reply());
    user.write("shop/shop/pricing.py", PRICING.replace(OLD_HEAD, "total_with_tax(subtotal, rate, region)"));
    assert_eq!(user.json(&["review"])["summary"]["extractive"], false);
    let prompt = &model.prompts_of("analyst")[0];
    for part in [TAX_LINE, "`place_order` calls `total_with_tax`, and was not updated"] {
        assert_says(prompt, part);
    }
    assert_eq!(user.json(&["review", "--preset", "offline"])["summary"], Value::Null);
}
