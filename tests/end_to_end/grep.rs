//! `inquest grep`, and its route.

use serde_json::json;

use crate::server::host::Host;
use crate::shop::shopkeeper;
use crate::user::{assert_says, column};

#[test]
fn matches_are_counted_and_those_in_the_source_come_first() {
    let user = shopkeeper();
    user.write("shop/ABOUT.md", "Call total_with_tax(10).\n");
    let found = user.json(&["grep", r"total_with_tax\(", "-k", "3"]);
    assert_eq!(
        column(&found["matches"], "file_path"),
        ["shop/orders.py", "shop/pricing.py", "tests/test_pricing.py"]
    );
    assert_eq!((&found["total"], &found["files"]), (&json!(4), &json!(4)));
    assert_eq!(
        (&found["matches"][0]["line"], &found["matches"][0]["chunk_name"]),
        (&json!(5), &json!("place_order"))
    );

    let text = user.text(&["grep", "-iF", "TOTAL_WITH_TAX(", "--path", "tests"]);
    assert_eq!(
        text,
        "tests/test_pricing.py:5: assert total_with_tax(10, 0.2) == 12\n1 of 1 line, in 1 file.\n"
    );
    assert_says(user.text(&["grep", "TOTAL_WITH_TAX"]), "No line matches.");
}

#[test]
fn a_secret_cannot_be_found() {
    let user = shopkeeper();
    user.write("shop/shop/keys.py", format!("TOKEN = \"ghp_{}\"\n", "a1B2c3D4e5F6".repeat(3)));
    let totals = ["^TOKEN = ", "ghp_a1B2"].map(|pattern| user.json(&["grep", pattern])["total"].clone());
    assert_eq!(totals, [1, 0]);
}

#[test]
fn a_pattern_that_cannot_be_used_is_refused_with_the_reason() {
    let user = shopkeeper();
    assert_says(user.error(&["grep", "total("]), "unclosed group");
    assert_says(user.error(&["grep", r"(\w{1000}){1000}"]), "size limit");
    assert_says(user.error(&["grep", ""]), "give a pattern");
}

#[test]
fn the_route_gives_what_the_command_does() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let grep = |body| host.post("/api/grep", body);
    assert_eq!(grep(json!({ "pattern": "^def " })).ok(), user.json(&["grep", "^def "]));
    assert_says(grep(json!({ "pattern": "[" })).refusal(422), "unclosed character class");
    assert_says(grep(json!({ "pattern": "a", "limit": 1_001 })).refusal(422), "from 1 to 1000");
}
