//! Vectors through the binary, from an endpoint whose model knows a few synonyms.

use inquest_stand_in::{Reply, Server};
use serde_json::{Value, json};

use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says, succeeded};

/// No word of it is in the shop, so only its vector can find anything.
const PARAPHRASE: &str = "postage heaviness";

fn embed(text: &str) -> Vec<f32> {
    let topics = [["parcel_weight", "heaviness"], ["tax", "duty"]];
    let mut vector: Vec<f32> =
        topics.iter().map(|words| f32::from(words.iter().any(|word| text.contains(word)))).collect();
    vector.resize(16, 0.0);
    vector[2 + text.len() % 14] = 0.3;
    vector
}

pub fn with_endpoint() -> (User, Server) {
    let server = Server::start(|request| {
        let body = request.json();
        let texts = body["input"].as_array().unwrap().iter().enumerate();
        let data: Vec<Value> = texts
            .map(|(index, text)| json!({ "index": index, "embedding": embed(text.as_str().unwrap()) }))
            .collect();
        Reply::json(200, json!({ "data": data }))
    });
    let mut user = shopkeeper();
    user.set("INQUEST_EMBEDDINGS", &format!("{}/v1", server.url()));
    user.set("INQUEST_EMBEDDINGS_MODEL", "synonyms");
    (user, server)
}

fn best(user: &User) -> Value {
    user.json(&["search", PARAPHRASE])["results"][0]["file_path"].clone()
}

#[test]
fn a_large_segment_is_searched_through_its_graph_and_deletions_are_not_found() {
    let (mut user, server) = with_endpoint();
    user.set("INQUEST_GRAPH_THRESHOLD", "50");
    for number in 0..400 {
        user.write(
            &format!("shop/stock/item{number}.py"),
            format!("def item_{number}():\n    return '{}'\n", "x".repeat(number % 50)),
        );
    }
    assert_eq!(best(&user), Value::Null);
    assert!(server.received().is_empty(), "a search embeds no chunk");
    assert_says(user.text(&["index"]), "1 graph");
    assert_eq!(best(&user), "shop/shipping.py");

    std::fs::remove_file(user.path("shop/shop/shipping.py")).unwrap();
    assert_ne!(best(&user), "shop/shipping.py");
    assert_says(user.text(&["index"]), "(0 new, 1 graph)");
}

#[test]
fn vectors_are_used_while_partial_and_only_new_content_is_embedded() {
    let (user, _server) = with_endpoint();
    user.text(&["index"]);
    user.write("shop/gifts.py", "def gift_wrap(): pass\n");
    assert_eq!(best(&user), "shop/shipping.py");
    assert!(user.json(&["repos", "show"])["vector_coverage"].as_f64() < Some(1.0));
    assert_says(user.text(&["index"]), "(1 new)");
    assert_eq!(user.json(&["repos", "show"])["vector_coverage"], 1.0);
}

#[test]
fn vectors_of_another_model_are_never_mixed_in() {
    let (mut user, _server) = with_endpoint();
    user.text(&["index"]);
    user.set("INQUEST_EMBEDDINGS_MODEL", "another");
    assert_eq!(best(&user), Value::Null);
    assert_says(&user.json(&["ask", QUESTION])["warnings"], "another embedding model");
    user.text(&["index"]);
    assert_eq!(best(&user), "shop/shipping.py");
}

#[test]
fn without_the_model_everything_else_works() {
    let user = shopkeeper();
    let output = user.command(&["index"]).output().unwrap();
    assert_says(String::from_utf8_lossy(&output.stderr), "the vectors were not computed");
    assert_says(succeeded(output), "shop: 7 files");
    assert_eq!(user.json(&["ask", QUESTION])["found"], true);
}

#[test]
fn source_text_for_a_local_endpoint_never_goes_to_a_proxy() {
    let (mut user, _server) = with_endpoint();
    let proxy = Server::start(|_| Reply::text(502, "no route"));
    user.set("HTTP_PROXY", &proxy.url());
    user.text(&["index"]);
    assert_eq!((best(&user), proxy.received().len()), (json!("shop/shipping.py"), 0));
}

#[test]
fn a_model_that_needs_task_prefixes_gets_them_and_other_prefixes_mean_other_vectors() {
    let (mut user, server) = with_endpoint();
    let last_text = || server.received().pop().unwrap().json()["input"][0].as_str().unwrap().to_owned();
    user.set("INQUEST_EMBEDDINGS_MODEL", "nomic-embed-text:v1.5");
    user.text(&["index"]);
    assert!(last_text().starts_with("search_document: "), "{}", last_text());
    best(&user);
    assert_eq!(last_text(), format!("search_query: {PARAPHRASE}"));

    user.write("data/config.toml", "[vectors]\nquery_prefix = ''\ndocument_prefix = 'passage: '");
    assert_says(&user.json(&["ask", QUESTION])["warnings"], "another embedding model");
    user.text(&["index"]);
    assert!(last_text().starts_with("passage: "), "{}", last_text());
}

#[test]
fn a_worktree_starts_from_the_vectors_of_another() {
    let (user, _server) = with_endpoint();
    for worktree in ["../first", "../second"] {
        user.git(&["worktree", "add", worktree]);
    }
    user.text(&["index", "../first"]);
    user.write("second/gifts.py", "def gift_wrap(): pass\n");
    assert_says(user.text(&["index", "../second"]), "(1 new)");
    user.text(&["repos", "remove", "first"]);
    assert_eq!(best(&user), "shop/shipping.py");
}
