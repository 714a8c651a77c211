//! From what the navigator keeps to the answer, its citations and its confidence.

use std::sync::atomic::{AtomicBool, Ordering};

use inquest_stand_in::Reply;
use serde_json::{Value, json};

use super::script::{ANSWER, done, investigate, tool_calls, written};
use crate::model::Model;
use crate::server::host::Host;
use crate::shop::{LEVIES, PRICING, QUESTION, TAX_LINE};
use crate::user::{assert_says, column, verified_citations};

fn confidence(reply: &Value) -> f64 {
    reply["confidence"].as_f64().unwrap()
}

#[test]
fn a_claim_is_on_a_range_which_the_writer_reads_and_the_critic_does_not() {
    let (user, model) = Model::capable(investigate);
    let reply = user.json(&["ask", QUESTION]);
    assert_eq!(
        reply["answer"],
        "It rounds so that invoices match the provider's [1].\n\n1. `total_with_tax` rounds the tax [2]."
    );
    assert_eq!(
        (column(&reply["cited_files"], "lines"), verified_citations(&reply, &user.cwd)),
        (vec!["4-6"], 1)
    );
    assert_eq!(reply["claims"][0]["commit"], reply["commits"][0]["hash"]);
    assert_eq!(reply["confidence_label"], "high");

    assert!(!model.prompts_of("analyst")[0].contains("def place_order"), "only what was kept is handed on");
    assert_says(&model.prompts_of("writer")[0], "Adds tax to a subtotal");
    let critic = &model.prompts_of("critic")[0];
    assert!(
        PRICING.lines().map(str::trim).filter(|line| line.len() > 20).all(|line| !critic.contains(line)),
        "{critic}"
    );
    assert_says(user.text(&["trace", "replay", "last"]), "Nothing changed");
}

#[test]
fn a_claim_on_a_diff_cites_its_commit_and_no_file() {
    let (user, _model) = Model::capable(|call| match call.stage {
        "analyst" => call.reply_with(json!({ "claims": [call.range("-    tax = subtotal * rate", "")] })),
        "writer" => written(call, "It was not rounded before [1].", "fully"),
        _ => investigate(call),
    });
    let reply = user.json(&["ask", QUESTION]);
    assert_eq!((&reply["claims"][0]["verified"], &reply["cited_files"]), (&json!(true), &json!([])));
    assert_eq!(column(&reply["commits"], "hash"), [reply["claims"][0]["commit"].as_str().unwrap()]);
}

#[test]
fn evidence_that_shares_no_word_with_the_question_counts_like_any_other() {
    let levy = LEVIES.lines().last().unwrap().trim();
    let (user, _model) = Model::capable(move |call| match call.stage {
        "explorer" => done(&["shop/levies.py"]),
        "analyst" => call.reply_with(json!({ "claims": [call.range(levy, "")] })),
        "writer" => written(call, "It takes `FALLBACK_LEVY` [1].", "fully"),
        _ => investigate(call),
    });
    let reply = user.json(&["ask", "which duty applies abroad?"]);
    assert_eq!((&reply["found"], &reply["confidence_label"]), (&json!(true), &json!("high")));
}

#[test]
fn confidence_falls_with_each_thing_that_was_not_achieved() {
    let with = |stage: &'static str, script: fn(&crate::model::Call) -> Reply| {
        let (user, _model) =
            Model::capable(move |call| if call.stage == stage { script(call) } else { investigate(call) });
        confidence(&user.json(&["ask", QUESTION]))
    };
    let whole = with("", investigate);
    assert!(with("writer", |call| written(call, ANSWER, "no")) < 0.5);
    assert!(with("critic", |call| call.reply_with(json!({ "confidence_adjustment": -0.3 }))) < whole - 0.1);
    let half_invented = with("analyst", |call| {
        call.reply_with(
            json!({ "claims": [call.range(TAX_LINE, ""), call.range("tax = floor(subtotal)", "")] }),
        )
    });
    assert!(half_invented < 0.5, "{half_invented}");
}

#[test]
fn a_gap_is_fetched_and_the_analysis_is_redone_only_if_that_brings_something_new() {
    for (keep, analyses) in [("levy_for", 2), ("shop/pricing.py:6", 1)] {
        let (user, model) = Model::capable(move |call| match call.stage {
            "explorer" if call.prompt.contains("- How levies are chosen") => done(&[keep]),
            "analyst" if !call.prompt.contains("def levy_for") => call.reply_with(
                json!({ "claims": [call.range(TAX_LINE, "")], "gaps": ["How levies are chosen"] }),
            ),
            _ => investigate(call),
        });
        let reply = user.json(&["ask", QUESTION]);
        assert_eq!(model.prompts_of("analyst").len(), analyses);
        assert_eq!(reply["known_gaps"].as_array().unwrap().len(), 2 - analyses);
    }
}

#[test]
fn the_critic_can_ask_for_more_of_a_file_that_was_read_in_part() {
    let (user, model) = Model::capable(|call| match call.stage {
        "critic" => call.reply_with(json!({ "missing_files": ["shop/pricing.py:discount"] })),
        "explorer" if call.prompt.contains("Kept already") => done(&["L0"]),
        _ => investigate(call),
    });
    user.write("shop/shop/pricing.py", format!("{PRICING}\n\ndef discount(price):\n    return price / 2\n"));
    assert_eq!(user.json(&["ask", QUESTION])["known_gaps"], json!([]));
    assert_says(&model.prompts_of("analyst")[1], "return price / 2");
}

#[test]
fn a_search_that_keeps_nothing_is_not_found_here_and_asks_no_other_stage() {
    let (user, model) = Model::capable(|call| match call.results().len() {
        0 => tool_calls(&[("grep", json!({ "pattern": "kafka" }))]),
        _ => tool_calls(&[("done", json!({ "keep": [], "missing": "It has no Kafka consumer." }))]),
    });
    let reply = user.json(&["ask", "how are Kafka partitions rebalanced?"]);
    assert_eq!((&reply["found"], confidence(&reply), model.calls().len()), (&json!(false), 0.0, 2));
    assert_says(&reply["answer"], "Not found here. It has no Kafka consumer.");
    assert_says(&reply["answer"], "grep kafka: 0 of 0 lines");
}

#[test]
fn when_the_model_fails_after_exploring_the_offline_quotes_are_given() {
    let (user, _model) = Model::capable(|call| match call.stage {
        "explorer" => done(&["README.md"]),
        _ => Reply::text(401, "Unauthorized"),
    });
    let quotes = |preset| user.json(&["ask", "--preset", preset, QUESTION])["claims"].clone();
    assert_eq!(column(&quotes("standard"), "quote"), column(&quotes("offline"), "quote"));
}

#[test]
fn look_ups_and_the_answers_words_are_streamed_and_its_review_is_not() {
    let (user, _model) = Model::capable(investigate);
    let events = Host::with_shop(&user).post("/api/query/stream", json!({ "question": QUESTION })).events();
    let named = |wanted: &str| {
        Value::from_iter(events.iter().filter(|(name, _)| name == wanted).map(|(_, data)| data.clone()))
    };
    assert_eq!(column(&named("look_up"), "tool"), ["grep", "blame", "diff"]);
    let words = named("answer_text");
    assert!(column(&words, "text").len() > 10);
    assert_eq!(column(&words, "text").concat().trim_end(), ANSWER);
}

#[test]
fn a_request_that_is_tried_again_is_told_of() {
    let has_failed = AtomicBool::new(false);
    let (user, _model) = Model::capable(move |call| {
        if call.stage == "critic" && !has_failed.swap(true, Ordering::Relaxed) {
            return Reply::json(503, json!({ "error": { "message": "Overloaded" } }));
        }
        investigate(call)
    });
    let events = Host::with_shop(&user).post("/api/query/stream", json!({ "question": QUESTION })).events();
    let (_, retry) = events.iter().find(|(name, _)| name == "retry").unwrap();
    assert_eq!((&retry["stage"], &retry["attempt"]), (&json!("critic"), &json!(2)));
    assert_eq!(retry["reason"], "HTTP 503: Overloaded");
}

#[test]
fn classic_keeps_its_short_prompts_with_any_model() {
    let (user, model) = Model::capable(|call| call.good_reply());
    user.json(&["ask", "--preset", "classic", QUESTION]);
    assert_eq!(
        Vec::from_iter(model.calls().iter().map(|call| call.stage)),
        ["analyst", "critic", "synthesiser"]
    );
    assert_eq!(model.0.received().len(), 3);
}

#[test]
fn a_small_models_answer_with_no_markers_gets_its_verified_claims_and_the_offline_quotes() {
    let (user, _model) = Model::except("synthesiser", |call| {
        call.reply_with(json!({ "answer": "Each line is rounded. Bananas ripen slowly.", "citations": [] }))
    });
    let reply = user.json(&["ask", QUESTION]);
    assert!(
        reply["answer"].as_str().unwrap().starts_with("Each line is rounded [1]. Bananas ripen slowly.\n")
    );
    let offline = user.json(&["ask", "--preset", "offline", QUESTION]);
    assert_eq!(
        column(&reply["claims"], "quote"),
        [vec![TAX_LINE], column(&offline["claims"], "quote")].concat()
    );
}
