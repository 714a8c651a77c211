//! Builds, tests and runs the three examples, by the commands in their own README.

use serde_json::{Value, json};

use super::last_stage;
use super::workshop::shell;
use crate::model::Model;
use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{User, assert_says, column};

/// Makes the project `mine`, checks that an edge can hold it, and returns what its commands printed.
fn build(user: &User, example: &str) -> String {
    user.text(&["plugin", "new", "../mine", "--example", example]);
    let readme = std::fs::read_to_string(user.path("mine/README.md")).unwrap();
    let commands = readme.split("```").nth(1).unwrap().replace("path/to/repository", "../shop");
    let printed = shell(user, &commands.replacen("sh", "cd mine", 1));
    let edge = user.json(&["edge", "build", "--preset", "../mine/preset.toml", "--out", "../edge"]);
    assert_eq!(edge["plugins"].as_array().unwrap().len(), 1);
    printed
}

fn ask(user: &User, question: &str) -> Value {
    let reply = user.json(&["ask", "--preset", "../mine/preset.toml", question]);
    assert_eq!(reply["failures"], json!([]));
    reply
}

#[test]
fn quote_check_lowers_the_confidence_in_a_claim_that_its_quote_does_not_support() {
    let (user, model) = Model::scripted(|call| match call.stage {
        "other" => {
            let supported = !call.prompt.contains("Tax is waived");
            let verdicts =
                json!({ "verdicts": [{ "claim": 1, "reason": "It rounds.", "supported": supported }] });
            inquest_stand_in::Reply::chat(&verdicts.to_string())
        }
        _ if call.prompt.contains("waived") => {
            let mut claim = call.claim(TAX_LINE);
            claim["text"] = "Tax is waived.".into();
            call.reply_with(json!({ "claims": [claim] }))
        }
        _ => call.good_reply(),
    });
    let printed = build(&user, "quote-check");
    assert_says(&printed, "4 passed");
    assert_says(&printed, "Wants model Sample");
    assert_says(&printed, "role = \"verifier\"");

    ask(&user, QUESTION);
    let by_rule = last_stage(&user, "mine")["output"]["verdicts"].as_array().unwrap().clone();
    assert!(!by_rule.is_empty() && by_rule.iter().all(|verdict| verdict["supported"] == true), "{by_rule:?}");
    assert!(model.calls().is_empty());

    let preset = std::fs::read_to_string(user.path("mine/preset.toml")).unwrap();
    user.write(
        "mine/preset.toml",
        preset.replace("# model", "model").replace("\"analyst\"", "'analyst'\nmodel = 'small'"),
    );
    assert_eq!(ask(&user, QUESTION)["claims"][0]["problem"], Value::Null);
    assert_says(&model.prompts_of("other")[0], TAX_LINE);
    let rejected = ask(&user, "is tax rounded to the nearest cent, or waived?");
    assert_eq!(rejected["claims"][0]["problem"], "a verifier rejected it: It rounds.");
    assert!(rejected["confidence"].as_f64() < rejected["confidence_terms"][0]["value"].as_f64());
}

#[test]
fn decision_records_adds_the_current_record_and_names_the_superseded_one() {
    let user = shopkeeper();
    user.write(
        "shop/docs/adr/1.md",
        "# Tax on totals\n\n## Status\n\nSuperseded\n\n## Decision\n\nRound tax once.\n",
    );
    user.write(
        "shop/docs/adr/2.md",
        "# Tax on lines\n\nStatus: accepted\n\nTax is rounded to the cent on each line.\n",
    );
    user.write("shop/docs/guide.md", "# Tax\n\nTax is rounded to the nearest cent.\n");
    let printed = build(&user, "decision-records");
    assert_says(&printed, "Ran 3 tests");
    assert_says(&printed, "added 1 of 1 matching records");

    assert_says(&ask(&user, QUESTION)["known_gaps"], "docs/adr/1.md is superseded");
    let added = last_stage(&user, "mine")["output"]["findings"]["selections"].clone();
    let ledger = user.last_trace()["ledger"]["evidence"].as_array().unwrap().clone();
    let path = |id: &str| &ledger.iter().find(|evidence| evidence["id"] == id).unwrap()["path"];
    assert_eq!(Vec::from_iter(column(&added, "id").into_iter().map(path)), ["docs/adr/2.md"]);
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
