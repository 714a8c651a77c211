//! Questions as people ask them, and what must come first for each.

use inquest_index::{Error, Query};

use crate::repository::{label, query, shop};

#[track_caller]
fn assert_first(cases: &[(&str, &str)]) {
    let repository = shop();
    for (question, expected) in cases {
        assert_eq!(
            label(&repository.best(question)),
            *expected,
            "{question}: {:#?}",
            repository.search(question)
        );
    }
}

fn paths(query: Query) -> Vec<String> {
    let mut paths: Vec<_> =
        shop().snapshot().search(&query).unwrap().into_iter().map(|hit| hit.chunk.path).collect();
    paths.sort();
    paths
}

#[test]
fn a_symbol_finds_its_definition_first() {
    assert_first(&[
        ("total_with_tax", "shop/pricing.py total_with_tax"),
        ("`Order.total()`", "shop/orders.py Order.total"),
        ("Cart", "shop/cart.py Cart"),
        ("test_discount", "tests/test_pricing.py test_discount"),
        ("what does tax_rate do?", "shop/tax_rates.py tax_rate"),
    ]);
}

#[test]
fn a_named_file_comes_first() {
    assert_first(&[
        ("docs/pricing.md", "docs/pricing.md"),
        ("how is the discount checked in test_pricing.py?", "tests/test_pricing.py test_discount"),
        ("shop/cart.py:8", "shop/cart.py Cart.clear"),
    ]);
}

#[test]
fn a_stack_trace_leads_to_its_innermost_frame_in_the_repository() {
    let python = r#"Traceback (most recent call last):
  File "/srv/app/shop/orders.py", line 9, in place_order
  File "/srv/app/shop/cart.py", line 6, in total
  File "/srv/app/shop/rounding.py", line 2, in <lambda>
  File "/usr/lib/python3/site-packages/orm/db.py", line 1, in run
TypeError: bad operand"#;
    let innermost_first = "Error: boom\n    at C:\\app\\shop\\cart.py:8:3\n    at main(orders.py:9)";
    assert_first(&[(python, "shop/rounding.py half_up"), (innermost_first, "shop/cart.py Cart.clear")]);
    let frames: Vec<_> = shop().search(python).iter().take(3).map(|hit| hit.chunk.name.clone()).collect();
    assert_eq!(frames, ["half_up", "Cart.total", "place_order"]);
}

#[test]
fn an_error_message_finds_the_line_that_raises_it_even_in_common_words() {
    assert_first(&[
        ("no cart is at /srv/shop now", "shop/db.py open_conn"),
        ("this one is not for you any more", "shop/pricing.py apply_discount"),
        ("why does the cart total say \"not for you\"?", "shop/pricing.py apply_discount"),
        ("ValueError: this one is not for you any more: CART10", "shop/pricing.py apply_discount"),
    ]);
}

#[test]
fn a_report_is_about_its_title_and_not_about_its_script_or_its_log() {
    let report = r#"Expired coupon gives a discount
### Steps
When the coupon has expired, applying it still lowers the amount.
```python
print("no cart is at /srv/shop now")
```
Traceback (most recent call last):
  File "/home/ann/scripts/db.py", line 2, in main
### Versions
cart: 1.2.3"#;
    assert_first(&[(report, "shop/pricing.py apply_discount")]);
    let mut signals = shop().search(report).into_iter().flat_map(|hit| hit.signals);
    assert!(signals.all(|signal| !["named-place", "quotation"].contains(&signal.name)));
}

#[test]
fn a_typo_is_mended_and_an_absent_word_is_not() {
    assert_first(&[("where is the dicsount for a cuopon?", "shop/pricing.py apply_discount")]);
    let survey = shop().snapshot().survey("cuopon kafka").unwrap();
    let found: Vec<_> = survey.iter().map(|word| (word.term.as_str(), word.files > 0)).collect();
    assert_eq!(found, [("coupon", true), ("kafka", false)]);
}

#[test]
fn a_question_in_another_language_finds_english_code() {
    assert_first(&[
        ("¿Dónde se abre la conexión?", "shop/db.py open_conn"),
        ("Wo wird die Verbindung geöffnet?", "shop/db.py open_conn"),
        ("在哪里打开连接", "shop/db.py open_conn"),
    ]);
}

#[test]
fn files_come_in_one_order_however_many_chunks_of_each_are_asked_for() {
    let snapshot = shop().snapshot();
    let files = |per_file| {
        let hits = snapshot.search(&Query { per_file, limit: 30, ..query("total tax of the cart") }).unwrap();
        let mut seen = std::collections::HashSet::new();
        Vec::from_iter(hits.into_iter().map(|hit| hit.chunk.path).filter(|path| seen.insert(path.clone())))
    };
    assert!(files(None).len() > 3);
    assert_eq!(files(None), files(Some(1)));
}

#[test]
fn chinese_and_japanese_questions_find_their_comments() {
    assert_first(&[
        ("叠加", "shop/pricing.py apply_discount"),
        ("为什么优惠券不能一起用？", "shop/pricing.py apply_discount"),
        ("税率はどこで決まりますか", "shop/tax_rates.py tax_rate"),
    ]);
}

#[test]
fn source_comes_first_unless_docs_tests_or_settings_are_asked_for() {
    assert_first(&[
        ("discount coupon", "shop/pricing.py apply_discount"),
        ("what do the docs say about a discount coupon?", "docs/pricing.md"),
        ("tests for the discount coupon", "tests/test_pricing.py test_discount"),
        ("how do I install the shop?", "README.md"),
        ("which lint checks run in CI?", ".github/workflows/check.yml"),
        ("ruff", ".github/workflows/check.yml"),
    ]);
}

#[test]
fn a_file_is_shown_by_its_definition_and_not_by_its_imports() {
    let hits = shop().snapshot().search(&Query { per_file: Some(1), ..query("sales tax rate") }).unwrap();
    let of_pricing: Vec<_> =
        hits.iter().filter(|hit| hit.chunk.path == "shop/pricing.py").map(|hit| &hit.chunk.name).collect();
    assert_eq!(of_pricing, ["total_with_tax"]);
}

#[test]
fn words_find_their_abbreviations() {
    assert_first(&[("database connection", "shop/db.py open_conn")]);
}

#[test]
fn what_the_best_match_calls_is_found_with_no_word_in_common() {
    let hits = shop().search("adds to a subtotal");
    let callee = hits.iter().find(|hit| hit.chunk.name == "half_up").unwrap();
    assert!(callee.signals.iter().any(|signal| signal.name == "called"));
}

#[test]
fn nonsense_finds_nothing_and_scores_say_how_well_a_question_was_met() {
    let repository = shop();
    for nonsense in ["flurble zyxxy", "how does the flurble work?", "", "?!"] {
        assert_eq!(repository.search(nonsense), []);
    }
    let score = |question| repository.search(question)[0].score;
    assert!(score("total_with_tax") > 0.9);
    assert!(score("how is sales tax added?") > 0.6);
    assert!(score("kubernetes ingress certificate rotation by region") < 0.25);
}

#[test]
fn hits_fall_in_score_and_in_the_sum_of_their_signals() {
    let hits = shop().search("total tax of the cart");
    assert_eq!(hits.len(), 10);
    assert!(
        hits.iter().all(|hit| hit.score > 0.0 && hit.score <= 1.0)
            && hits.is_sorted_by(|a, b| a.score >= b.score)
    );
    let sums = hits.iter().map(|hit| hit.signals.iter().map(|signal| signal.value).sum::<f64>());
    assert!(sums.is_sorted_by(|a, b| a + 1e-4 >= *b));
}

#[test]
fn query_syntax_is_just_text() {
    for question in [
        r#"what is "a, b" OR c::d*? half_up"#,
        "Vec<T> half_up",
        "--half-up",
        "half_up:(^ AND",
        "\0half_up\u{1b}[",
    ] {
        assert_first(&[(question, "shop/rounding.py half_up")]);
    }
}

#[test]
fn filters_keep_folders_globs_and_languages() {
    let under =
        |path: &str| paths(Query { paths: vec![path.into()], per_file: Some(1), ..query("total_with_tax") });
    assert_eq!(under("./admin/"), ["admin/report.py"]);
    assert_eq!(under("test_*.py"), ["tests/test_pricing.py"]);
    assert_eq!(under("**/*.md"), ["docs/pricing.md"]);
    assert!(under("adm").is_empty());
    assert_eq!(paths(Query { languages: vec!["MD".into()], ..query("tax") }), ["docs/pricing.md"]);
    let invalid = shop().snapshot().search(&Query { paths: vec!["src/[".into()], ..query("tax") });
    assert!(matches!(invalid, Err(Error::PathFilter { .. })));
}

#[test]
fn a_near_vector_finds_a_chunk_with_no_word_in_common_and_a_far_one_does_not() {
    let key = shop().best("half_up").key;
    let found = |cosine| {
        paths(Query { similar: vec![(key, cosine)], vector_coverage: 1.0, ..query("nearest whole cent") })
    };
    assert_eq!(found(0.6), ["shop/rounding.py"]);
    assert!(found(0.2).is_empty() && found(f32::NAN).is_empty());
}

#[test]
fn vectors_count_for_as_much_as_has_been_embedded() {
    let repository = shop();
    let similar = vec![(repository.best("Order.total").key, 0.7)];
    let meaning = |vector_coverage| {
        let hits = repository
            .snapshot()
            .search(&Query { similar: similar.clone(), vector_coverage, ..query("total paid") })
            .unwrap();
        let signals = &hits.iter().find(|hit| hit.chunk.name == "Order.total").unwrap().signals;
        signals.iter().filter(|signal| signal.name == "meaning").map(|signal| signal.value).sum::<f64>()
    };
    assert_eq!(meaning(0.0), 0.0);
    assert!(meaning(1.0) > 0.0 && (meaning(0.25) * 4.0 - meaning(1.0)).abs() < 1e-4);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 16,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_question_is_an_error(questions in proptest::collection::vec("(tax|cart.py|Cart|İ|ß|ǅ|税|🙂|_|\"|`|:|\\.|/|\\(\\)|9999999999| |\n|\\PC){0,24}", 40)) {
        let snapshot = shop().snapshot();
        for text in &questions {
            proptest::prop_assert!(snapshot.search(&query(text)).unwrap().iter().all(|hit| (0.0..=1.0).contains(&hit.score)));
            proptest::prop_assert!(snapshot.references(text, 3).is_ok() && snapshot.mentions(text).is_ok());
        }
    }
}
