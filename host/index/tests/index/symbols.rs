//! Looking up names, lines, words and keys.

use inquest_index::{Chunk, Error};

use crate::repository::{label, shop};

fn labels(chunks: Result<Vec<Chunk>, Error>) -> Vec<String> {
    chunks.unwrap().iter().map(label).collect()
}

#[test]
fn definitions_come_before_variables_and_source_before_tests() {
    let expected = [
        "shop/cart.py Cart.total",
        "shop/orders.py Order.total",
        "shop/orders.py",
        "tests/test_pricing.py total",
    ];
    assert_eq!(labels(shop().snapshot().definitions("total", 9)), expected);
}

#[test]
fn an_owner_picks_among_definitions() {
    let snapshot = shop().snapshot();
    for symbol in ["Order.total", "Order::total", "shop.orders.Order#total()", "order->TOTAL"] {
        assert_eq!(labels(snapshot.definitions(symbol, 9)), ["shop/orders.py Order.total"], "{symbol}");
    }
    for symbol in ["", "::", "missing", "Cart.missing"] {
        assert!(labels(snapshot.definitions(symbol, 9)).is_empty());
    }
}

#[test]
fn references_mix_callers_with_tests_and_lead_with_importers() {
    let expected =
        ["shop/cart.py Cart.total", "tests/test_pricing.py test_total_with_tax", "admin/report.py summarise"];
    assert_eq!(labels(shop().snapshot().references("total_with_tax", usize::MAX)), expected);
}

#[test]
fn a_line_gives_the_chunk_that_holds_it() {
    let snapshot = shop().snapshot();
    let name = |path, line| snapshot.read(path, line).unwrap().map(|chunk| chunk.name);
    assert_eq!(name("shop/cart.py", 6).unwrap(), "Cart.total");
    assert_eq!(name("./shop/cart.py", 8).unwrap(), "Cart.clear");
    assert_eq!([name("shop/cart.py", 0), name("shop/cart.py", 9), name("../cart.py", 1)], [None, None, None]);
}

#[test]
fn an_identifier_is_mentioned_only_as_it_is_spelt() {
    let snapshot = shop().snapshot();
    for present in ["half_up", "Cart.total()", "tax_rates", "workflows", "税率"] {
        assert!(snapshot.mentions(present).unwrap(), "{present}");
    }
    for absent in ["halfUp", "half", "Cart.empty", "totals", ""] {
        assert!(!snapshot.mentions(absent).unwrap(), "{absent}");
    }
}

#[test]
fn a_survey_counts_the_files_of_each_word_paths_included() {
    let keywords = shop().snapshot().survey("Why are coupons in the admin flurbled?").unwrap();
    let counts: Vec<_> = keywords.iter().map(|keyword| (keyword.text.as_str(), keyword.files)).collect();
    assert_eq!(counts, [("coupons", 3), ("admin", 1), ("flurbled", 0)]);
    assert!(keywords.is_sorted_by(|a, b| a.weight < b.weight));
}

#[test]
fn each_key_is_the_hash_of_what_is_embedded_and_source_comes_first() {
    let snapshot = shop().snapshot();
    let chunks: Vec<_> =
        snapshot.keys().unwrap().iter().map(|key| snapshot.chunk_by_key(*key).unwrap().unwrap()).collect();
    assert_eq!(chunks.len(), snapshot.summary().chunks);
    assert!(chunks.is_sorted_by_key(|chunk| chunk.purpose));
    assert!(
        chunks.iter().all(|chunk| chunk.key == xxhash_rust::xxh3::xxh3_64(chunk.embedding_text().as_bytes()))
    );
    assert_eq!(snapshot.chunk_by_key(1).unwrap(), None);
    let embedded = snapshot.definitions("total_with_tax", 1).unwrap()[0].embedding_text();
    assert!(
        embedded.starts_with("shop pricing total with tax Adds sales tax to a subtotal. def total_with_tax(")
    );
}
