//! The routes with which the page shows a repository, and draws.

use serde_json::json;

use super::host::Host;
use crate::shop::{TAX_LINE, shopkeeper};
use crate::user::{assert_says, column};

#[test]
fn a_repository_is_shown_with_no_question_and_no_trace() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let front = host.post("/api/front-page", json!({ "repo_name": "shop" })).ok();
    let orders = front["parts"].as_array().unwrap().iter().find(|part| part["path"] == "shop/orders.py");
    assert_eq!(orders.unwrap()["uses"], json!(["shop/pricing.py"]));
    assert_says(&front["overview"]["answer"], "Sells things");
    assert_eq!(host.get("/api/conversations").ok()["conversations"], json!([]));

    let root = host.post("/api/tree", json!({ "repo_name": "shop" })).ok();
    assert_eq!(column(&root["entries"], "path"), ["shop", "tests", "README.md"]);
    let found =
        host.post("/api/tree", json!({ "repo_name": "shop", "matching": "PRICING", "offset": 1 })).ok();
    assert_eq!(column(&found["entries"], "path"), ["tests/test_pricing.py"]);

    let activity = host.post("/api/activity", json!({ "repo_name": "shop", "parts": ["tests"] })).ok();
    assert_eq!((&activity["total_commits"], &activity["parts"][0]["commits"]), (&json!(2), &json!(1)));
    let diff = host.post("/api/diff", json!({ "repo_name": "shop", "rev": "HEAD" })).ok();
    assert_eq!(column(&diff["files"], "path"), ["shop/pricing.py"]);
    assert_says(&diff["files"][0]["hunks"], &format!("+ {TAX_LINE}"));
}

#[test]
fn a_crate_uses_those_that_it_imports_by_name() {
    let user = shopkeeper();
    for (name, source) in [
        ("till", "use shop_coins::Coin;\n\npub struct Till(Coin);\n"),
        ("coins", "pub struct Coin {\n    pub cents: u32,\n}\n"),
    ] {
        user.write(&format!("shop/crates/{name}/Cargo.toml"), format!("[package]\nname = \"shop-{name}\"\n"));
        user.write(&format!("shop/crates/{name}/src/lib.rs"), source);
    }
    let host = Host::with_shop(&user);
    let front = host.post("/api/front-page", json!({ "repo_name": "shop", "path": "crates" })).ok();
    let till = front["parts"].as_array().unwrap().iter().find(|part| part["path"] == "crates/till");
    assert_eq!(till.unwrap()["uses"], json!(["crates/coins"]));
}

#[test]
fn bad_input_is_told_what_to_change() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    for (route, body, status, advice) in [
        ("tree", json!({ "repo_name": "shop", "path": "../shop" }), 404, "has no folder"),
        ("front-page", json!({ "repo_name": "shop", "path": "nowhere" }), 404, "has no folder"),
        ("activity", json!({ "repo_name": "shop", "parts": vec!["shop"; 51] }), 422, "up to 50 paths"),
        ("diff", json!({ "repo_name": "shop", "rev": "HEAD", "staged": true }), 422, "only one of"),
        ("layout", json!({ "boxes": [], "arrows": [] }), 422, "from 1 to 40 boxes"),
        ("layout", json!({ "boxes": [[9, 9], [9, 9]], "arrows": [[0, 2]] }), 422, "two different boxes"),
    ] {
        assert_says(host.post(&format!("/api/{route}"), body).refusal(status), advice);
    }
    assert_says(host.send("DELETE", "/api/jobs/nothing", &[], "").refusal(404), "job");
}
