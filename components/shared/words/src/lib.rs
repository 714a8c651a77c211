//! Splits identifiers and prose into the terms that search and the agents compare.
//!
//! The index stores these terms, so a change to what they are needs a new index format.

mod split;
mod stop;

use std::collections::HashSet;

pub use split::{Word, is_ideograph, words};
pub use stop::is_stop_word;

/// The form in which a word is compared: lowercased, without underscores, and stemmed if it is
/// plain letters. So `data_structures`, `DataStructure` and `datastructures` share a term.
pub fn term(word: Word<'_>) -> String {
    let mut lower = word.text.to_lowercase();
    lower.retain(|c| c != '_');
    if lower.len() <= 3 || !lower.bytes().all(|b| b.is_ascii_lowercase()) {
        return lower;
    }
    frostem::Stemmer::new(frostem::Algorithm::English).stem(&lower).into_owned()
}

/// The distinct terms of a text.
pub fn terms(text: &str) -> HashSet<String> {
    let mut seen = HashSet::new();
    let mut found = HashSet::new();
    words(text, |word| {
        if seen.insert(word) {
            found.insert(term(word));
        }
    });
    found
}

/// The words of a question that are worth searching for, each with its term, in order and
/// without repeats. A question made only of stop words keeps them.
pub fn keywords(question: &str) -> Vec<(Word<'_>, String)> {
    let mut all = Vec::new();
    words(question, |word| all.push(word));
    if all.iter().any(|word| !stop::is_stop_word(word.text)) {
        all.retain(|word| !stop::is_stop_word(word.text));
    }
    let mut seen = HashSet::new();
    all.into_iter().map(|word| (word, term(word))).filter(|(_, term)| seen.insert(term.clone())).collect()
}

/// The parts of a text that are written as code: `in_backticks`, `snake_case`, `camelCase`,
/// `Dotted.names`, `paths::like::this` and `calls()`. In order and without repeats.
pub fn symbols(text: &str) -> Vec<&str> {
    let in_name = |c: char| (c.is_alphanumeric() && !is_ideograph(c)) || matches!(c, '_' | '.' | ':' | '$');
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(in_name) {
        let quoted = rest[..start].ends_with('`');
        let (run, after) =
            rest[start..].split_at(rest[start..].find(|c| !in_name(c)).unwrap_or(rest.len() - start));
        let name = run.trim_matches(['.', ':']);
        let marked = (quoted && after.starts_with(['`', '('])) || after.starts_with("()");
        let starts_well = name.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '$'));
        if starts_well && (marked || looks_like_code(name)) && !found.contains(&name) {
            found.push(name);
        }
        rest = after;
    }
    found
}

fn looks_like_code(name: &str) -> bool {
    let hump = name.chars().zip(name.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
    let acronym_then_word = name.len() > 4
        && name.chars().take(2).all(char::is_uppercase)
        && name.chars().filter(|c| c.is_lowercase()).count() > 2;
    // "e.g" is prose; "os.path" is not.
    let dotted = name.contains('.') && name.split('.').any(|part| part.len() > 1);
    hump || acronym_then_word || dotted || name.contains("::") || (name.contains('_') && name.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keyword_terms(question: &str) -> Vec<String> {
        keywords(question).into_iter().map(|(_, term)| term).collect()
    }

    #[test]
    fn spellings_of_one_identifier_share_their_terms() {
        assert_eq!(terms("parseHTTPHeaders"), terms("parse_http_headers"));
        assert!(
            terms("parseHTTPHeaders")
                .is_superset(&terms("parsing a header").into_iter().filter(|t| t != "a").collect())
        );
    }

    #[test]
    fn keywords_leave_out_stop_words_unless_nothing_else_is_left() {
        assert_eq!(keyword_terms("How are the parcels weighed?"), ["parcel", "weigh"]);
        assert_eq!(keyword_terms("where"), ["where"]);
    }

    #[test]
    fn two_characters_of_a_chinese_comment_match_it() {
        assert!(terms("# 计算订单总价").is_superset(&terms("订单")));
    }

    #[test]
    fn symbols_are_the_parts_written_as_code() {
        let found = symbols(
            "Why does `run` call Cart.total, e.g. in place_order() or HTTPAdapter? See URLs and a::b.",
        );
        assert_eq!(found, ["run", "Cart.total", "place_order", "HTTPAdapter", "a::b"]);
    }
}
