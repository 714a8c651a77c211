//! The routes beyond CodeSheriff's.

use serde_json::json;

use super::host::{Host, eventually};
use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{assert_says, column};

#[test]
fn search_gives_what_the_command_gives_and_follows_edits() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let search = |query: &str| {
        host.post("/api/search", json!({ "repo_name": "shop", "query": query, "limit": 3, "files": true }))
            .ok()
    };
    let found = search("round tax");
    assert_eq!(found["results"][0]["file_path"], "shop/pricing.py");
    assert_eq!(found["results"], user.json(&["search", "round tax", "-k", "3", "--files"])["results"]);

    user.write("shop/shop/vouchers.py", "def redeem_voucher(code):\n    return VOUCHERS.pop(code)\n");
    eventually("the edit", || {
        (search("redeem voucher")["results"][0]["file_path"] == "shop/vouchers.py").then_some(())
    });
    let bad_glob = json!({ "repo_name": "shop", "query": "tax", "paths": ["{*"] });
    assert_says(host.post("/api/search", bad_glob).refusal(422), "path filter");
    assert_says(
        host.post("/api/search", json!({ "repo_name": "shop", "query": "tax", "limit": 0 })).refusal(422),
        "limit",
    );
}

#[test]
fn a_job_indexes_and_a_repository_is_listed_refreshed_and_removed() {
    let user = shopkeeper();
    let host = Host::start(&user, &[]);
    let started = host.post("/api/jobs", json!({ "repo_path": "." }));
    assert_eq!(started.status, 202);
    let job = host.finished(&started.ok());
    assert_eq!(
        (&job["state"], &job["repo_name"], &job["files"]),
        (&json!("done"), &json!("shop"), &json!(7))
    );
    assert_eq!(host.get("/api/jobs").ok()["jobs"][0]["id"], job["id"]);
    assert_says(
        host.post("/api/jobs", json!({ "repo_path": "tests", "repo_name": "shop" })).refusal(409),
        "shop",
    );

    user.write("shop/NOTES.md", "# Notes\n\nPrices include tax.\n");
    assert_eq!(host.finished(&host.post("/api/repositories/shop/refresh", json!({})).ok())["files"], 8);
    let listed = host.get("/api/repositories").ok();
    assert_eq!(
        (column(&listed["repositories"], "name"), &listed["repositories"][0]["files"]),
        (vec!["shop"], &json!(8))
    );

    host.send("DELETE", "/api/repositories/shop", &[], "").ok();
    host.post("/api/query", json!({ "question": QUESTION, "repo_name": "shop" })).refusal(404);
    host.send("DELETE", "/api/repositories/shop", &[], "").refusal(404);
    assert!(user.path("shop/NOTES.md").exists());

    std::fs::create_dir(user.path("shop/empty")).unwrap();
    assert_says(
        host.post("/api/index", json!({ "repo_name": "empty", "repo_path": "empty" })).refusal(422),
        "nothing to index",
    );
}

#[test]
fn a_file_is_read_from_the_index_and_not_from_the_disk() {
    let user = shopkeeper();
    user.write("shop/.env", "PASSWORD=swordfish\n");
    user.write("outside.txt", "not for callers\n");
    let host = Host::with_shop(&user);
    let read = |query: &str| host.get(&format!("/api/repositories/shop/file?{query}"));
    let lines = read("path=shop/pricing.py&start=6&end=6").ok();
    assert_eq!((lines["content"].as_str().unwrap().trim(), &lines["total_lines"]), (TAX_LINE, &json!(8)));
    assert_eq!(read("path=shop/pricing.py").ok()["end_line"], 8);
    assert_says(read("path=shop/pricing.py&start=9").refusal(422), "has 8 lines");
    assert_says(read("start=x").refusal(422), "start");
    for path in [".env", "../outside.txt", ".git/config", user.path("outside.txt").to_str().unwrap()] {
        read(&format!("path={path}")).refusal(404);
    }
}

#[test]
fn stages_stream_and_follow_ups_make_a_conversation() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let response = host.post("/api/query/stream", json!({ "question": QUESTION, "repo_name": "shop" }));
    assert_eq!(response.header("content-type"), Some("text/event-stream"));
    let events = response.events();
    let names: Vec<&str> =
        events.iter().map(|(name, _)| name.as_str()).filter(|name| *name != "indexing").collect();
    assert_eq!(names[..3], ["stage_started", "stage_finished", "evidence"]);
    assert_eq!((names.len(), names.last()), (10, Some(&"answer")));
    let session_id = events.last().unwrap().1["session_id"].as_str().unwrap();
    host.post("/api/query/stream", json!({ "question": QUESTION, "repo_name": "shoe" })).refusal(404);

    host.post(
        "/api/query",
        json!({ "question": "who calls it?", "repo_name": "shop", "session_id": session_id }),
    )
    .ok();
    let listed = &host.get("/api/conversations?repo_name=shop").ok()["conversations"];
    assert_eq!((column(listed, "question"), &listed[0]["turns"]), (vec![QUESTION], &json!(2)));
    let turns = host.get(&format!("/api/conversations/{session_id}")).ok();
    assert_eq!(column(&turns["turns"], "question"), [QUESTION, "who calls it?"]);
    host.get("/api/conversations/none").refusal(404);

    let metrics = host.get("/metrics").text;
    assert_says(&metrics, r#"inquest_answers_total{preset="offline",outcome="found"} 2"#);
    assert_says(
        &metrics,
        r#"inquest_requests_total{route="/api/conversations/{session_id}",status="404"} 1"#,
    );
}

#[test]
fn eval_measures_a_running_server() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let question = json!({ "id": "tax", "question": QUESTION, "expected_files": ["shop/pricing.py"] });
    let set = user.write("questions.jsonl", question.to_string());
    user.text(&[
        "eval",
        &set,
        "--repo",
        "shop",
        "--server",
        &format!("http://{}", host.address),
        "--require",
        "recall>=1",
    ]);
    assert_eq!(column(&host.get("/api/conversations").ok()["conversations"], "question"), [QUESTION]);
}
