//! Answers and searches with no model.

use crate::shop::{PRICING, QUESTION, TAX_LINE, commit, shopkeeper};
use crate::user::{assert_says, column, verified_citations};

#[test]
fn a_why_question_leads_with_the_reason_then_its_commit_and_the_code() {
    let user = shopkeeper();
    let text = user.text(&["ask", "why is tax rounded to the nearest cent before the discount?"]);
    let hash = user.git(&["rev-parse", "--short=7", "HEAD"]);
    assert!(text.starts_with("Answer      \"Invoices were a cent off the payment provider's"), "{text}");
    for expected in [
        &format!("Reason {} (2026-01-07) Round tax to the nearest cent", hash.trim()),
        "Code shop/pricing.py:5-6 total_with_tax",
        &format!("6 │ {TAX_LINE}"),
        "quotes verified · no model used",
    ] {
        assert_says(&text, expected);
    }
}

#[test]
fn a_name_alone_gets_its_definition_its_caller_and_its_test() {
    let text = shopkeeper().text(&["ask", "total_with_tax"]);
    for expected in [
        "Defined shop/pricing.py:4-8 total_with_tax",
        "Called by shop/orders.py:5 place_order",
        "Tested by tests/test_pricing.py:5 test_adds_a_fifth",
    ] {
        assert_says(&text, expected);
    }
}

#[test]
fn a_comment_that_gives_the_reason_comes_first() {
    let reply = shopkeeper().json(&["ask", "why is the weight of a parcel at least one gram?"]);
    assert_eq!(reply["claims"][0]["heading"], "Reason");
    assert_says(&reply["claims"][0]["quote"], "The carrier refuses empty parcels");
}

#[test]
fn the_reply_has_the_fields_of_the_design_and_its_citations_are_at_their_lines() {
    let user = shopkeeper();
    let reply = user.json(&["ask", QUESTION]);
    assert_eq!(verified_citations(&reply, &user.cwd), reply["cited_files"].as_array().unwrap().len());
    assert_eq!(
        (&reply["preset"], &reply["found"], &reply["question"]),
        (&"offline".into(), &true.into(), &QUESTION.into())
    );
    assert_says(&reply["answer"], "No model wrote this answer");
    assert_eq!(reply["commits"][0]["files_changed"][0], "shop/pricing.py");
    for field in ["session_id", "trace_id", "confidence_label"] {
        assert!(reply[field].is_string(), "{field}");
    }
    assert_eq!(reply["confidence"], reply["confidence_terms"][0]["value"]);
    assert!(reply["known_gaps"].is_array() && reply["cited_files"][0]["contribution"].is_string());
}

#[test]
fn an_exact_symbol_gets_high_confidence_and_nonsense_is_not_found_here() {
    let user = shopkeeper();
    let exact = user.json(&["ask", "total_with_tax"]);
    assert_eq!(
        (&exact["cited_files"][0]["chunk_name"], &exact["confidence_label"]),
        (&"total_with_tax".into(), &"high".into())
    );
    for nonsense in ["xyzzy plugh frobnicate", "how does the Kubernetes scheduler evict pods by weight?"] {
        let reply = user.json(&["ask", nonsense]);
        assert_eq!((&reply["found"], &reply["confidence_label"]), (&false.into(), &"low".into()), "{reply}");
        assert!(column(&reply["cited_files"], "file_path").is_empty());
        assert!(user.text(&["ask", nonsense]).starts_with("Not found here."));
    }
}

#[test]
fn lines_added_after_indexing_move_the_citation() {
    let user = shopkeeper();
    user.json(&["ask", QUESTION]);
    user.write("shop/shop/pricing.py", "# A note.\n".repeat(10) + PRICING);
    let reply = user.json(&["ask", QUESTION]);
    assert!(verified_citations(&reply, &user.cwd) > 0);
    assert!(column(&reply["cited_files"], "lines").contains(&"15-16"), "{reply}");
    assert_says(&reply["commits"][0]["message"], "Round tax");
}

#[test]
fn a_key_in_the_environment_does_not_choose_a_provider() {
    let (mut user, model) = crate::model::Model::scripted(|call| call.good_reply());
    user.set("INQUEST_PROVIDER", "");
    user.set("INQUEST_API_KEY", "key");
    user.set("OPENAI_API_KEY", "key");
    assert_eq!(user.json(&["ask", QUESTION])["preset"], "offline");
    assert!(model.calls().is_empty());
}

#[test]
fn a_follow_up_takes_its_subject_from_the_conversation() {
    let user = shopkeeper();
    assert_says(user.error(&["ask", "--continue", "who calls it?"]), "nothing has been asked of shop yet");
    let first = user.json(&["ask", "what does total_with_tax do?"]);
    let second = user.json(&["ask", "--continue", "who calls it?"]);
    assert_eq!(first["session_id"], second["session_id"]);
    assert!(column(&second["cited_files"], "chunk_name").contains(&"place_order"), "{second}");
    assert_ne!(user.json(&["ask", "who calls it?"])["session_id"], first["session_id"]);
}

#[test]
fn one_question_draws_on_several_repositories() {
    let user = shopkeeper();
    user.write(
        "till/receipt.go",
        "package till\n\n// PrintTax shows the rounded tax to the cent.\nfunc PrintTax(tax int) {}\n",
    );
    let reply = user.json(&["ask", "--repo", ".", "--repo", "../till", "rounded tax"]);
    let repositories = column(&reply["cited_files"], "repo_name");
    assert!(repositories.contains(&"shop") && repositories.contains(&"till"), "{reply}");
    assert_says(&reply["known_gaps"], "till: ");
}

#[test]
fn markdown_links_to_the_commit_and_to_lines_that_have_not_changed_since() {
    let user = shopkeeper();
    user.git(&["remote", "add", "origin", "git@github.com:example/shop.git"]);
    user.write("shop/shop/orders.py", "from shop.pricing import total_with_tax\ndef place_order(cart): return total_with_tax(cart.sum, 0)\n");
    let (markdown, head) = (user.text(&["ask", "--markdown", QUESTION]), user.git(&["rev-parse", "HEAD"]));
    assert_says(&markdown, &format!("(https://github.com/example/shop/commit/{})", head.trim()));
    assert_says(
        &markdown,
        &format!("(https://github.com/example/shop/blob/{}/shop/pricing.py#L5-L6", head.trim()),
    );
    let markdown = user.text(&["ask", "--markdown", "who calls total_with_tax?"]);
    assert_says(&markdown, "**Called by** `shop/orders.py:2` `place_order` ```python");
}

#[test]
fn search_filters_limits_and_explains() {
    let user = shopkeeper();
    let files = |extra: &[&str]| {
        let results = user.json(&[&["search", "total_with_tax"], extra].concat())["results"].clone();
        column(&results, "file_path").into_iter().map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(files(&["-k", "1"]), ["shop/pricing.py"]);
    assert_eq!(files(&["--files", "--path", "tests"]), ["tests/test_pricing.py"]);
    assert!(files(&["--language", "markdown"]).is_empty());
    assert_says(user.error(&["search", "tax", "--language", "pyton"]), "Did you mean `python`?");

    let hit = &user.json(&["search", "total_with_tax", "--explain"])["results"][0];
    assert_eq!(
        (&hit["chunk_name"], &hit["start_line"], &hit["end_line"]),
        (&"total_with_tax".into(), &4.into(), &8.into())
    );
    assert_says(&hit["content"], TAX_LINE);
    assert_says(user.text(&["search", "total_with_tax", "--explain"]), column(&hit["signals"], "name")[0]);
}

#[test]
fn a_symbol_finds_its_definition_and_caller_in_a_language_of_another_pack() {
    let user = shopkeeper();
    user.write("shop/lib/coins.lua", "function clip_coin(x)\n  return x\nend\n");
    user.write("shop/lib/mint.lua", "clip_coin(clip_coin(1))\nclip_coin(2)\n");
    let text = user.text(&["ask", "who calls clip_coin?"]);
    assert_says(&text, "Defined lib/coins.lua:1");
    assert_says(&text, "Possibly lib/mint.lua:1");
}

#[test]
fn a_pasted_stack_trace_and_odd_punctuation_are_just_text() {
    let user = shopkeeper();
    let trace = "Traceback (most recent call last):\n  File \"/srv/app/shop/shipping.py\", line 3, in parcel_weight\nAttributeError: grams";
    assert_eq!(user.json(&["ask", trace])["cited_files"][0]["file_path"], "shop/shipping.py");
    for question in ["what is \"a, b\" OR c::d*?", "Vec<T>", "--flag", "?!", "'; DROP TABLE traces; --"] {
        assert_says(user.text(&["ask", "--", question]), "Confidence");
    }
}

#[test]
fn control_characters_in_source_and_commits_never_reach_the_terminal() {
    let user = shopkeeper();
    user.write("shop/shop/banner.py", "def banner():\n    return 'banner \u{1b}[2J\u{9b}31m\u{202e}'\n");
    commit(&user, "Add a banner \u{1b}]0;title\u{7}");
    for arguments in [
        &["ask", "banner"][..],
        &["ask", "--markdown", "banner"],
        &["ask", "--json", "banner"],
        &["search", "banner"],
        &["trace", "last"],
    ] {
        let text = user.text(arguments);
        assert!(
            text.contains("banner.py") && !text.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']),
            "{text:?}"
        );
    }
}

#[test]
fn a_path_that_names_no_file_is_not_found_here() {
    let reply = shopkeeper().json(&["ask", "shop/refunds.py"]);
    assert_eq!((&reply["found"], &reply["absent_words"][0]), (&false.into(), &"shop/refunds.py".into()));
}

#[test]
fn a_frame_from_another_version_is_placed_by_its_function() {
    let user = shopkeeper();
    user.write(
        "shop/shop/till.py",
        "def open_drawer():\n    ring()\n    slide()\n\n\ndef print_receipt():\n    feed()\n    cut()\n",
    );
    for frame in [
        "File \"/srv/shop/till.py\", line 2, in print_receipt",
        "at Till.print_receipt (/srv/shop/till.py:2:1)",
    ] {
        let reply = user.json(&["ask", &format!("Error: jammed\n  {frame}")]);
        assert_eq!(
            (&reply["cited_files"][0]["chunk_name"], reply["absent_words"].get(0)),
            (&"print_receipt".into(), None)
        );
    }
}

#[test]
fn a_question_about_the_whole_project_gets_the_readme() {
    assert_eq!(
        shopkeeper().json(&["ask", "what does this project do?"])["cited_files"][0]["file_path"],
        "README.md"
    );
}

#[test]
fn a_list_of_callers_says_when_it_is_cut_short() {
    let user = shopkeeper();
    let gaps = || user.json(&["ask", "who calls total_with_tax?"])["known_gaps"].to_string();
    assert_eq!(gaps(), "[]");
    for number in 0..101 {
        user.write(
            &format!("shop/shop/till{number}.py"),
            "from shop.pricing import total_with_tax\n\ntotal_with_tax(1, 0)\n",
        );
    }
    assert_says(gaps(), "Not all are shown: there are 103 resolved and 0 possible");
}

#[test]
fn a_method_that_is_called_through_its_interface_has_that_caller() {
    let user = shopkeeper();
    user.write(
        "shop/shop/tills.py",
        "class Till:\n    def open_drawer(self):\n        raise NotImplementedError\n",
    );
    user.write(
        "shop/shop/cash.py",
        "class CashTill:\n    def open_drawer(self):\n        return self.latch.release()\n",
    );
    user.write("shop/shop/closing.py", "def close_day(device):\n    device.open_drawer()\n");
    let reply = user.json(&["ask", "who calls CashTill.open_drawer?"]);
    assert!(column(&reply["cited_files"], "file_path").contains(&"shop/closing.py"), "{reply}");
    assert_eq!(reply["claims"][1]["certainty"], "possible");
}
