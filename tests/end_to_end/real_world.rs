//! Real repositories and a real model.

use std::path::{Path, PathBuf};

use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, column, verified_citations};

fn answers_from(root: &Path, question: &str, file: &str) {
    let reply = User::new().json(&["ask", "--repo", root.to_str().unwrap(), question]);
    let cited = column(&reply["cited_files"], "file_path");
    assert!(cited.contains(&file), "{question}: {cited:?}");
    assert_eq!(verified_citations(&reply, root), cited.len());
}

#[test]
fn the_readmes_question_is_answered_from_this_repository() {
    let question = include_str!("../../README.md")
        .split("cargo run --release -- ask \"")
        .nth(1)
        .unwrap()
        .split('"')
        .next();
    answers_from(Path::new(env!("CARGO_MANIFEST_DIR")), question.unwrap(), "host/cli/src/main.rs");
}

#[test]
#[ignore = "needs TEST_CORPORA, a folder that holds the sources of flask, zod, axum and chi"]
fn four_libraries_in_four_languages_get_verified_answers() {
    let corpora = PathBuf::from(std::env::var_os("TEST_CORPORA").unwrap());
    for (library, question, file) in [
        ("flask", "How is the session cookie signed?", "src/flask/sessions.py"),
        ("zod", "How does treeifyError nest issues?", "src/v4/core/errors.ts"),
        ("axum", "How is a keep-alive sent on a stream of server-sent events?", "src/response/sse.rs"),
        ("chi", "How does the server recover from a panic in a handler?", "middleware/recoverer.go"),
    ] {
        answers_from(&corpora.join(library), question, file);
    }
}

/// The model may be tiny, so this holds it to the contract and not to its prose.
#[test]
#[ignore = "needs TEST_MODEL_URL, the base URL of a real OpenAI-compatible server"]
fn classic_completes_against_a_real_model() {
    let mut user = shopkeeper();
    user.set("INQUEST_PROVIDER", "openai-compatible");
    user.set("INQUEST_BASE_URL", &std::env::var("TEST_MODEL_URL").unwrap());
    user.text(&["doctor"]);
    let reply = user.json(&["ask", "--preset", "classic", QUESTION]);
    let trace = user.last_trace();
    assert_eq!(
        column(&trace["stages"], "name"),
        ["navigator", "analyst", "critic", "synthesiser"],
        "{}",
        reply["failures"]
    );
    for stage in &trace["stages"].as_array().unwrap()[1..] {
        assert!(stage["error"].is_null() && stage["output_tokens"].as_u64() > Some(0), "{stage}");
    }
    let sum = trace["analyst_output"]["confidence_hint"].as_f64().unwrap()
        + trace["critic_output"]["confidence_adjustment"].as_f64().unwrap();
    assert!((reply["confidence"].as_f64().unwrap() - sum.clamp(0.0, 1.0)).abs() < 1e-9);
    assert!(!reply["answer"].as_str().unwrap().is_empty());
    verified_citations(&reply, &user.cwd);
}
