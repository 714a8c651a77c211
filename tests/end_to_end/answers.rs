//! What the host does with what a model says.

use serde_json::{Value, json};

use crate::model::Model;
use crate::shop::{LEVIES, PRICING, QUESTION, TAX_LINE};
use crate::user::{User, assert_says, column, verified_citations};

fn ask(user: &User, preset: &str) -> Value {
    user.json(&["ask", "--preset", preset, QUESTION])
}

#[test]
fn the_host_derives_the_lines_and_ignores_those_that_a_model_gives() {
    let (user, model) = Model::except("analyst", |call| {
        let mut claim = call.claim(TAX_LINE);
        claim["lines"] = "200-900".into();
        call.reply_with(json!({ "claims": [claim] }))
    });
    let reply = ask(&user, "classic");
    assert_eq!(reply["answer"], "`total_with_tax` rounds each line [1].");
    assert_eq!(
        (column(&reply["cited_files"], "lines"), verified_citations(&reply, &user.cwd)),
        (vec!["6-6"], 1)
    );
    let calls: Vec<_> =
        model.calls().into_iter().map(|call| format!("{} {}", call.stage, call.model)).collect();
    assert_eq!(calls, ["analyst little", "critic little", "synthesiser big"]);
}

#[test]
fn the_critic_gets_no_source_text_even_when_the_analyst_pastes_it() {
    let (user, model) = Model::except("analyst", |call| {
        let joined = PRICING.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut claim = call.claim(TAX_LINE);
        claim["text"] = format!("See {TAX_LINE}").into();
        call.reply_with(
            json!({ "claims": [claim], "reasoning": format!("Look:\n{PRICING}"), "hypothesis": joined }),
        )
    });
    for preset in ["classic", "standard"] {
        ask(&user, preset);
    }
    let source: Vec<char> = PRICING.chars().collect();
    let holds_source =
        |prompt: &String| source.windows(40).any(|run| prompt.contains(&String::from_iter(run)));
    assert!(model.prompts_of("analyst").iter().all(holds_source));
    let prompts = model.prompts_of("critic");
    assert_eq!(prompts.len(), 2);
    for prompt in prompts {
        assert!(
            !holds_source(&prompt) && !prompt.contains(TAX_LINE) && !prompt.contains("subtotal + tax"),
            "{prompt}"
        );
        assert_says(&prompt, "shop/pricing.py total_with_tax");
        assert_says(&prompt, "See [source removed]");
    }
}

#[test]
fn an_invented_citation_is_never_shown_as_verified() {
    let (user, _model) = Model::scripted(|call| match call.stage {
        "analyst" => {
            let elsewhere = call.id_of("def round_half_up").unwrap();
            let claim = |evidence: &str, quote: &str| json!({ "evidence": evidence, "quote": quote, "text": "Made up.", "verified": true });
            let invented = [
                claim("E1", "tax = floor(subtotal)"),
                claim("E99", TAX_LINE),
                claim(elsewhere, TAX_LINE),
                claim("E1", ""),
            ];
            call.reply_with(json!({ "claims": ([&[call.claim(TAX_LINE)], &invented[..]].concat()) }))
        }
        "synthesiser" => call.reply_with(
            json!({ "answer": "It is so [1][2][3][4][5], and so [9].", "citations": [1, 2, 3, 4, 5, 9] }),
        ),
        _ => call.good_reply(),
    });
    let reply = ask(&user, "standard");
    let verified: Vec<_> =
        reply["claims"].as_array().unwrap().iter().map(|claim| claim["verified"] == true).collect();
    assert_eq!(
        (verified, verified_citations(&reply, &user.cwd)),
        (vec![true, false, false, false, false], 1)
    );
    assert_eq!(
        (&reply["answer"], &reply["confidence_label"]),
        (&"It is so [1][2][3][4][5], and so [?].".into(), &"low".into())
    );

    let text = user.text(&["ask", QUESTION]);
    assert_eq!((text.matches('✓').count(), text.matches("not verified").count()), (1, 4), "{text}");
    assert_says(&text, "1 of 5 quotes verified");
}

#[test]
fn classic_confidence_is_exactly_the_clamped_hint_plus_adjustment() {
    let cases = [
        (0.8, -0.15, 0.65, "medium"),
        (0.95, 0.1, 1.0, "high"),
        (0.2, -0.3, 0.0, "low"),
        (0.7, -0.2, 0.5, "medium"),
        (0.613, 0.0, 0.613, "medium"),
    ];
    for (hint, adjustment, confidence, label) in cases {
        let (user, _model) = Model::scripted(move |call| match call.stage {
            "analyst" => call
                .reply_with(json!({ "confidence_hint": hint, "claims": [call.claim("not in the source")] })),
            _ => call.reply_with(json!({ "confidence_adjustment": adjustment })),
        });
        let reply = ask(&user, "classic");
        assert_eq!((&reply["confidence"], &reply["confidence_label"]), (&confidence.into(), &label.into()));
    }
}

#[test]
fn fast_makes_one_model_call_and_still_marks_its_claims() {
    let (user, model) = Model::scripted(|call| call.good_reply());
    let reply = ask(&user, "fast");
    assert_eq!(reply["answer"], "To match invoices.\n\n- Each line is rounded. [1]");
    assert_eq!((model.calls().len(), verified_citations(&reply, &user.cwd)), (1, 1));
}

#[test]
fn standard_cites_a_file_that_classic_misses() {
    let levy = LEVIES.lines().last().unwrap().trim();
    let (user, model) = Model::scripted(move |call| match call.stage {
        "analyst" if call.id_of(levy).is_some() => call.reply_with(json!({ "claims": [call.claim(levy)] })),
        "critic" => call.reply_with(json!({ "missing_files": ["shop/levies", "shop/imagined.py"] })),
        _ => call.good_reply(),
    });
    let classic = ask(&user, "classic");
    assert_eq!(column(&classic["cited_files"], "file_path"), ["shop/pricing.py"]);
    assert_eq!(classic["known_gaps"], json!(["Not read: shop/levies", "Not read: shop/imagined.py"]));

    let standard = ask(&user, "standard");
    assert_eq!(
        (column(&standard["cited_files"], "file_path"), verified_citations(&standard, &user.cwd)),
        (vec!["shop/levies.py"], 1)
    );
    assert_eq!(standard["known_gaps"], json!([]));
    let trace = user.last_trace();
    assert_eq!(
        column(&trace["stages"], "name"),
        ["navigator", "analyst", "critic", "navigator", "analyst", "synthesiser"]
    );
    assert_says(model.prompts_of("critic").last().unwrap(), "shop/levies.py");
}

#[test]
fn with_nothing_new_to_read_there_is_no_second_round() {
    let (user, model) = Model::except("critic", |call| {
        call.reply_with(json!({ "missing_files": ["shop/pricing.py", "nowhere.py"] }))
    });
    ask(&user, "standard");
    assert_eq!(model.prompts_of("analyst").len(), 1);
}

#[test]
fn the_navigators_rephrasing_and_paths_add_evidence() {
    let (user, _model) = Model::except("navigator", |call| {
        call.reply_with(json!({ "searches": ["parcel_weight"], "paths": ["levies.py", "[", "../x"] }))
    });
    assert_eq!(ask(&user, "standard")["degraded"], false);
    let files = user.last_trace()["navigator_output"]["retrieved_file_paths"].to_string();
    assert!(files.contains("shop/shipping.py") && files.contains("shop/levies.py"), "{files}");
}

#[test]
fn a_name_that_does_not_exist_is_flagged_and_confidence_is_not_high() {
    let (user, _model) = Model::scripted(|call| call.good_reply());
    assert_eq!(ask(&user, "standard")["confidence_label"], "high");

    let answer = "`total_with_tax` calls apply_rounding_policy() in shop/policy.py [1], unlike shop/shipping.py::parcel_weight.";
    let (user, _model) =
        Model::except("synthesiser", move |call| call.reply_with(json!({ "answer": answer })));
    let reply = ask(&user, "standard");
    assert_eq!(reply["unknown_names"], json!(["apply_rounding_policy", "shop/policy.py"]));
    assert_ne!(reply["confidence_label"], "high");
    assert_says(user.text(&["ask", QUESTION]), "Doubtful The answer names `apply_rounding_policy`");
}

#[test]
fn good_prose_with_no_citations_is_shown_and_marked_unverified() {
    let (user, _model) = Model::scripted(|call| {
        call.reply_with(
            json!({ "claims": [], "answer": "Tax is rounded for the invoices.", "citations": [] }),
        )
    });
    let text = user.text(&["ask", "--preset", "classic", QUESTION]);
    assert!(text.starts_with("Tax is rounded for the invoices."));
    assert_says(&text, "The answer is unverified");
}

#[test]
fn a_high_challenge_that_the_answer_leaves_out_is_shown_anyway() {
    let (user, _model) = Model::scripted(|call| {
        let challenge = |description, severity| json!({ "description": description, "challenge_type": "reasoning_gap", "severity": severity, "checkable_by": "" });
        let challenges = [
            challenge("Refunds may differ.", "high"),
            challenge("Currencies were ignored.", "high"),
            challenge("Minor.", "low"),
        ];
        call.reply_with(json!({ "challenges": challenges, "answer": "It rounds [1], though refunds may differ.", "addressed": [1, 2] }))
    });
    assert_eq!(
        column(&ask(&user, "classic")["open_challenges"], "description"),
        ["Currencies were ignored."]
    );
    assert_says(user.text(&["ask", QUESTION]), "Unanswered challenge: Currencies were ignored.");
}

#[test]
fn a_follow_up_shows_the_model_the_earlier_exchange() {
    let (user, model) = Model::scripted(|call| call.good_reply());
    let first = ask(&user, "fast");
    user.json(&[
        "ask",
        "--preset",
        "fast",
        "--session",
        first["session_id"].as_str().unwrap(),
        "is that tested?",
    ]);
    assert_says(
        &model.prompts_of("analyst")[1],
        &format!("Earlier question: {QUESTION} Earlier answer: To match invoices."),
    );
}

#[test]
fn a_stage_can_use_another_provider_and_gets_only_that_providers_key() {
    let other = inquest_stand_in::Server::start(|_| {
        inquest_stand_in::Reply::chat(r#"{"answer": "From elsewhere [1]."}"#)
    });
    let (mut user, _model) = Model::scripted(|call| call.good_reply());
    user.write("data/config.toml", format!("[providers.groq]\nbase_url = \"{}\"\n", other.url()));
    user.set("INQUEST_API_KEY", "first-key-0123456789");
    user.set("GROQ_API_KEY", "second-key-0123456789");
    let mixed = user
        .text(&["presets", "show", "classic"])
        .replace("model = \"large\"", "model = \"large\"\nprovider = \"groq\"");
    assert_eq!(ask(&user, &user.write("mixed.toml", mixed))["answer"], "From elsewhere [1].");
    let request = &other.received()[0];
    assert_eq!(
        (request.header("authorization"), &request.json()["model"]),
        (Some("Bearer second-key-0123456789"), &"openai/gpt-oss-120b".into())
    );
}

#[test]
fn line_numbers_in_the_prose_stay_only_where_a_verified_quote_is() {
    let answer = "See shop/pricing.py:1-20 at line 9999, or shop/pricing.py:6 on line 6, since 2026 [1].";
    let (user, _model) =
        Model::except("synthesiser", move |call| call.reply_with(json!({ "answer": answer })));
    assert_eq!(
        ask(&user, "classic")["answer"],
        "See shop/pricing.py at line ?, or shop/pricing.py:6 on line 6, since 2026 [1]."
    );
}

#[test]
fn the_critic_can_ask_for_a_long_path_that_the_evidence_mentions_and_is_then_satisfied() {
    const LONG: &str = "shop/regional/levies/providers/levy_provider.py";
    let (user, _model) = Model::except("critic", |call| {
        let challenge = json!({ "description": "levy_provider.py was not read.", "challenge_type": "missing_file", "severity": "high", "checkable_by": "" });
        call.reply_with(
            json!({ "missing_files": [LONG], "challenges": [challenge], "confidence_adjustment": -0.3 }),
        )
    });
    user.write(&format!("shop/{LONG}"), LEVIES);
    user.write("shop/shop/pricing.py", format!("{PRICING}    load([\"{LONG}\"])\n"));
    let reply = ask(&user, "standard");
    assert_says(&user.last_trace()["navigator_output"]["retrieved_file_paths"], LONG);
    assert_eq!((&reply["known_gaps"], &reply["degraded"]), (&json!([]), &false.into()));
    assert!(!column(&reply["confidence_terms"], "name").contains(&"critic"));
}

#[test]
fn a_model_that_finds_no_answer_gives_not_found_here_whatever_it_quotes() {
    let (user, _model) = Model::except("analyst", |call| call.reply_with(json!({ "confidence_hint": 0.1 })));
    let question = "how does the Kafka consumer rebalance partitions of tax topics?";
    assert_eq!(user.json(&["ask", question])["found"], false);
    assert_says(user.text(&["ask", question]), "Not found Nothing in this repository matches");
}

#[test]
fn a_challenge_that_repeats_another_or_the_answer_is_dropped() {
    let challenge = |description: &str| json!({ "description": description, "challenge_type": "reasoning_gap", "severity": "high", "checkable_by": "" });
    let challenges =
        ["To match invoices.", "Refunds were not read.", "Refunds were not read."].map(challenge);
    let (user, _model) =
        Model::except("critic", move |call| call.reply_with(json!({ "challenges": challenges })));
    let reply = user.json(&["ask", QUESTION]);
    assert_eq!(column(&reply["open_challenges"], "description"), ["Refunds were not read."]);
}
