//! `inquest eval`.

use inquest_stand_in::{Reply, Server};
use serde_json::json;

use crate::shop::shopkeeper;
use crate::user::{assert_says, column};

/// The second is labelled with a file that it will not find.
const GROUND_TRUTH: &str = r#"[
  {"id": 1, "question": "total_with_tax", "expected_files": ["pricing.py"], "expected_keywords": ["subtotal", "zebra"], "min_confidence": 0.5},
  {"id": 2, "question": "xyzzy", "expected_files": ["shop/levies.py"], "expected_keywords": ["levy"], "min_confidence": 0.5}
]"#;

#[test]
fn search_and_a_preset_are_scored_saved_and_compared() {
    let user = shopkeeper();
    let (set, earlier) =
        (user.write("set.json", format!("\u{feff}{GROUND_TRUTH}")), user.path("earlier.json"));
    let search = user.json(&["eval", &set, "--out", earlier.to_str().unwrap()])["metrics"].clone();
    assert_eq!(
        [&search["recall"], &search["ndcg"], &search["mrr"], &search["keyword_coverage"]],
        [0.5, 0.5, 0.5, 0.25]
    );
    let offline = user.json(&["eval", &set, "--preset", "offline"])["metrics"].clone();
    assert_eq!(
        [&offline["cited_recall"], &offline["meets_min_confidence"], &offline["auroc"]],
        [0.5, 0.5, 1.0]
    );
    assert_says(user.text(&["eval", &set, "--preset", "offline"]), "hit rate █");
    assert_eq!(user.path("data/reports").read_dir().unwrap().count(), 2);

    user.write("shop/shop/levies.py", "def xyzzy(): pass\n");
    let compared = user.text(&["eval", &set, "--compare", earlier.to_str().unwrap()]);
    assert_says(&compared, "NDCG@10 0.500 1.000 +0.500");
    assert_says(&compared, "fell on 0 and rose on 1 0.00 → 1.00 2 xyzzy");
    assert_says(user.error(&["eval", "--compare", &set, &set]), "is not a report");
}

#[test]
fn a_required_figure_fails_the_run_only_when_it_is_missed() {
    let user = shopkeeper();
    let set = user.write("set.json", GROUND_TRUTH);
    user.text(&["eval", &set, "--require", "ndcg>=0.5"]);
    assert_says(
        user.error(&["eval", &set, "--require", "ndcg>=0.6"]),
        "ndcg is 0.5000, below the required 0.6",
    );
    assert_says(user.error(&["eval", &set, "--require", "auroc>=0.5"]), "did not measure `auroc`");
}

#[test]
fn each_question_is_also_asked_of_an_unrelated_repository() {
    let user = shopkeeper();
    user.write("garden/hose.py", "def water_roses(): pass\n");
    let line = |repo, question, file| json!({ "repo": repo, "question": question, "expected_files": [file] });
    let set = user.write(
        "set.jsonl",
        format!(
            "{}\n{}\n",
            line("shop", "total_with_tax", "shop/pricing.py"),
            line("garden", "water_roses", "hose.py")
        ),
    );
    let report = user.json(&["eval", &set, "--corpora", "..", "--preset", "offline", "--unrelated", "shop"]);
    assert_eq!(column(&json!(report["outcomes"].as_array().unwrap()[2..]), "asked_of"), ["garden", "shop"]);
    assert_eq!([&report["metrics"]["hit_rate"], &report["metrics"]["unanswerable_low"]], [1.0, 1.0]);
}

#[test]
fn a_running_server_is_scored_through_its_query_and_trace_routes() {
    let server = Server::start(|request| match (request.path.as_str(), request.header("authorization")) {
        (_, None) => Reply::json(401, json!({ "detail": { "error": "send a token" } })),
        ("/api/query", _) if request.json()["repo_name"] == "shop" => Reply::json(
            200,
            json!({ "answer": "A subtotal.", "confidence": 0.8, "trace_id": "t1", "cited_files": [{ "file_path": "pricing.py" }] }),
        ),
        ("/api/trace/t1", _) => Reply::json(
            200,
            json!({ "navigator_output": { "retrieved_file_paths": ["a.py", "pricing.py"] } }),
        ),
        _ => Reply::text(404, ""),
    });
    let mut user = shopkeeper();
    let arguments =
        ["eval", &user.write("set.json", GROUND_TRUTH), "--repo", "shop", "--server", &server.url()];
    assert_says(user.error(&arguments), "send a token");
    user.set("INQUEST_TOKEN", "token");
    let metrics = &user.json(&arguments)["metrics"];
    assert_eq!([&metrics["mrr"], &metrics["cited_precision"], &metrics["mean_confidence"]], [0.25, 0.5, 0.8]);
}

#[test]
fn keyed_questions_are_judged_by_what_the_reply_shows() {
    let user = crate::kinds::depot();
    let line =
        |file: &str, line: u32| serde_json::json!([[{ "file": file, "start_line": line, "end_line": line }]]);
    let set = serde_json::json!([
        { "kind": "callers", "question": "who calls it?", "after": "print_label", "shows": line("depot/booking.py", 9) },
        { "kind": "callers", "question": "who calls print_label?", "shows": line("depot/rounds.py", 3) },
        { "kind": "absent", "question": "where is the kafka consumer?", "shows": [] },
    ]);
    user.write("keyed.json", set.to_string());
    let report = user.json(&["eval", "../keyed.json", "--preset", "offline"]);
    assert_eq!(
        (&report["by_kind"]["callers"]["answered"], &report["metrics"]["absent_not_found"]),
        (&0.5.into(), &1.0.into())
    );
    assert_says(user.error(&["eval", "../keyed.json"]), "add --preset offline");
}
