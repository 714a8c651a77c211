//! Builds, tests and runs an example, by the commands in its own README.

use serde_json::{Value, json};

use super::last_stage;
use super::workshop::shell;
use crate::shop::shopkeeper;
use crate::user::{User, assert_says};

/// Makes the project `mine`, and returns what its commands printed.
fn build(user: &User, example: &str) -> String {
    user.text(&["plugin", "new", "../mine", "--example", example]);
    let readme = std::fs::read_to_string(user.path("mine/README.md")).unwrap();
    let commands = readme.split("```").nth(1).unwrap().replace("path/to/repository", "../shop");
    shell(user, &commands.replacen("sh", "cd mine", 1))
}

fn ask(user: &User, question: &str) -> Value {
    let reply = user.json(&["ask", "--preset", "../mine/preset.toml", question]);
    assert_eq!(reply["failures"], json!([]));
    reply
}

#[test]
fn untested_warns_of_cited_code_until_a_test_uses_it() {
    let (user, question) = (shopkeeper(), "how is the parcel weight found?");
    let printed = build(&user, "untested");
    assert_says(&printed, "pass 2");
    assert_says(&printed, "Wants search");

    assert_says(&ask(&user, question)["known_gaps"], "No test uses `parcel_weight` in shop/shipping.py");
    user.write("shop/tests/test_shipping.py", "def test_nothing():\n    assert parcel_weight([]) == 1\n");
    assert!(!ask(&user, question)["known_gaps"].to_string().contains("No test uses"));
    assert_says(&last_stage(&user, "mine")["output"], "Tests use 1 of the 1 cited definitions.");
}
