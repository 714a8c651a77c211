//! `read`, `history` and `search` are one operation each, whichever front end calls them.

use serde_json::json;

use crate::graph::client::Client;
use crate::guests::guest;
use crate::plugins::preset_text;
use crate::server::host::Host;
use crate::shop::{TAX_LINE, shopkeeper};
use crate::user::{User, assert_says, column};

/// A second repository, `till`, that also has a shop/pricing.py.
fn with_till() -> User {
    let user = shopkeeper();
    user.write("till/shop/pricing.py", "def staff_discount(price):\n    return price * 0.9\n");
    user.write("till/drawer.py", "def open_drawer(): pass\n");
    user
}

#[test]
fn the_command_line_http_and_mcp_give_the_same_replies() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let mut agent = Client::start(&user, &[]);

    let lines = user.json(&["read", "shop/pricing.py:6"]);
    assert_eq!(lines["content"].as_str().unwrap().trim(), TAX_LINE);
    assert_eq!(lines, host.get("/api/repositories/shop/file?path=shop/pricing.py&start=6&end=6").ok());
    assert_says(
        agent.text("read", json!({ "path": "shop/pricing.py", "startLine": 6, "endLine": 6 })),
        TAX_LINE,
    );

    let commits = user.json(&["history", "shop/pricing.py:6"]);
    assert_says(&commits["commits"][0]["message"], "Invoices were a cent off");
    let line = json!({ "path": "shop/pricing.py", "start_line": 6, "end_line": 6 });
    assert_eq!(commits, host.post("/api/history", line.clone()).ok());
    assert_says(agent.text("history", line), "Invoices were a cent off");

    let of_topic = user.json(&["history", "--query", "rounding invoices", "-n", "1"]);
    assert_eq!(column(&of_topic["commits"], "hash"), column(&commits["commits"], "hash")[..1]);
    let topic = json!({ "repo_name": "shop", "query": "rounding invoices", "limit": 1 });
    assert_eq!(of_topic, host.post("/api/history", topic).ok());

    let search = json!({ "repo_name": "shop", "query": "tax", "languages": ["Python"] });
    assert_eq!(user.json(&["search", "tax", "--language", "Python"]), host.post("/api/search", search).ok());
}

#[test]
fn a_file_is_named_from_the_current_folder_or_from_the_root_of_a_named_repository() {
    let mut user = with_till();
    user.cwd = user.path("shop/tests");
    assert_says(
        user.text(&["read", "test_pricing.py:4-5"]),
        "tests/test_pricing.py:4-5 of 5 4 │ def test_adds",
    );
    assert_says(user.text(&["read", "../shop/money.py"]), "def round_half_up");
    assert_says(user.text(&["read", "shop/money.py"]), "def round_half_up");
    assert_says(user.text(&["read", "--repo", "../../till", "shop/pricing.py"]), "staff_discount");
    assert_says(
        user.text(&["history", "--repo", "shop", "shop/pricing.py:6"]),
        "Round tax to the nearest cent",
    );
    assert_says(user.text(&["history", "--repo", "till", "drawer.py"]), "not a git repository");

    let both = ["read", "--repo", "shop", "--repo", "till"];
    assert_eq!(user.json(&[&both[..], &["drawer.py"]].concat())["repo_name"], "till");
    assert_says(user.error(&[&both[..], &["shop/pricing.py"]].concat()), "shop and till both have");
}

#[test]
fn a_request_that_cannot_be_served_says_why() {
    let user = shopkeeper();
    user.write("shop/.env", "KEY=hunter2\n");
    user.write("outside.py", "def plan(): pass\n");
    assert_says(user.error(&["read", ".env"]), "it was skipped (holds secrets)");
    assert_says(user.error(&["read", "../outside.py"]), "has no file");
    assert_says(user.error(&["read", "pricing.py"]), "did you mean `shop/pricing.py`?");
    assert_says(user.error(&["history", "shop/pricing.py:90"]), "has 8 lines");

    let host = Host::with_shop(&user);
    assert_says(
        host.post("/api/history", json!({ "repo_name": "shop" })).refusal(422),
        "`path`, `query` or both",
    );
    assert_says(
        host.post("/api/history", json!({ "query": "tax", "limit": 51 })).refusal(422),
        "from 1 to 50",
    );
    assert_says(host.post("/api/history", json!({ "path": "../outside.py" })).refusal(404), "has no file");
    let by_path = json!({ "repo_name": user.cwd, "query": "tax" });
    assert_says(host.post("/api/history", by_path).refusal(404), "no repository is called");
}

#[test]
fn an_agent_reads_a_path_that_two_repositories_have_from_the_one_that_it_means() {
    let user = with_till();
    user.write("till/shop/pricing.py", "def staff_discount(price):\n    return price * 0.9\n".repeat(4));
    let read = |act: &str, question: &str, repositories: [&str; 2]| {
        let keys = format!(
            "role = 'critic'\nview = 'full'\ncapabilities = ['search']\nsettings = {{ act = '{act}' }}"
        );
        let preset = user.write("reader.toml", preset_text(guest("unruly"), &keys));
        user.text(&[
            "ask",
            "--preset",
            &preset,
            "--repo",
            repositories[0],
            "--repo",
            repositories[1],
            question,
        ]);
        user.last_trace()["critic_output"]["critique_summary"].to_string()
    };
    for repositories in [[".", "../till"], ["../till", "."]] {
        assert_says(read("read", "staff discount", repositories), "staff_discount");
        assert_says(read("read", "tax on a subtotal", repositories), TAX_LINE);
    }
    assert_says(read("read-last", "tax on a subtotal", [".", "../till"]), "staff_discount");
}
