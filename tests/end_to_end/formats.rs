//! What users stored and compiled with a release keeps working. Never change a file in `tests/formats`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::guests::guest;
use crate::plugins::preset_text;
use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{assert_says, column};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

#[test]
fn a_conversation_in_a_database_of_format_1_can_be_read_and_continued() {
    let user = shopkeeper();
    user.write("data/inquest.db", fs::read(fixture("sqlite-1.db")).unwrap());
    let listed = user.json(&["trace"]);
    assert_eq!(column(&listed["traces"], "question"), ["who calls total_with_tax?", QUESTION]);
    assert_says(
        user.text(&["trace", column(&listed["traces"], "trace_id")[1], "--prompts"]),
        "To match invoices.",
    );
    assert_eq!(column(&user.json(&["repos"])["repositories"], "location"), ["/srv/shop"]);
    assert_says(user.text(&["ask", "--session", "kept", "who calls it?"]), "place_order");
}

#[test]
fn a_report_of_format_1_is_compared_and_a_newer_one_is_refused() {
    let (user, old) = (shopkeeper(), fixture("report-1.json"));
    let set =
        user.write("set.jsonl", r#"{"question": "total_with_tax", "expected_files": ["shop/pricing.py"]}"#);
    let compared = user.json(&["eval", &set, "--preset", "offline", "--compare", old.to_str().unwrap()]);
    let mut report: Value = serde_json::from_slice(&fs::read(&old).unwrap()).unwrap();
    assert_eq!((&compared["before"], &compared["after"]["ndcg"]), (&report["metrics"], &1.0.into()));

    report["format"] = 99.into();
    let newer = user.write("newer.json", report.to_string());
    assert_says(user.error(&["eval", &set, "--compare", &newer]), "is from a newer Inquest");
}

#[test]
fn plugins_that_were_compiled_against_version_1_0_0_run() {
    let user = shopkeeper();
    for (act, expected) in [("search", TAX_LINE), ("history", "Round tax"), ("look", QUESTION)] {
        let keys = format!(
            "role = 'critic'\nview = 'full'\ncapabilities = ['search', 'history']\nsettings = {{ act = '{act}' }}"
        );
        let preset = user.write("old.toml", preset_text(guest("old-agent"), &keys));
        user.text(&["ask", "--preset", &preset, QUESTION]);
        assert_says(&user.last_trace()["critic_output"], expected);
        user.text(&["edge", "build", "--preset", &preset, "--out", "../edge"]);
    }
    let chunker = guest("old-chunker");
    user.write("data/config.toml", format!("[[chunker]]\ncomponent = {chunker:?}\nfiles = ['*.md']"));
    assert_eq!(user.json(&["search", "sells", "--path", "*.md"])["results"][0]["chunk_name"], "line 3");
}

#[test]
fn an_index_of_format_2_answers_although_it_is_outdated_and_its_folder_is_gone() {
    let user = shopkeeper();
    user.write("data/inquest.db", fs::read(fixture("sqlite-1.db")).unwrap());
    // The folder is named after the repository's location, which that database has as /srv/shop.
    for file in fixture("index-2").read_dir().unwrap().map(Result::unwrap) {
        let path = format!("data/repos/45450188a8e929d7/index/{}", file.file_name().display());
        user.write(&path, fs::read(file.path()).unwrap());
    }
    let reply = user.json(&["ask", "--repo", "/srv/shop", "how is a coupon's discount applied?"]);
    assert_eq!(reply["cited_files"][0]["chunk_name"], "apply_discount");
    assert_says(&reply["warnings"], "/srv/shop cannot be read");
}
