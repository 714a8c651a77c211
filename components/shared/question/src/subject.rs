//! Tells the words that say what a question is about from those that only frame it.

use inquest_fitted::{Table, chance};
use inquest_words::is_ideograph;

use crate::cues;

const WEIGHTS: Table = Table(include_str!("../fitted/subject.txt"));
/// Losing a word of the subject does more harm than keeping a word of chatter.
const LEAST_CHANCE: f32 = 0.3;
/// A word whose own weight is below this is known as chatter.
const CHATTER_WEIGHT: f32 = -0.25;

/// The words that are left without the question words and the chatter. It may be empty.
pub fn subject(question: &str) -> String {
    kept(question, |_, _| false)
}

/// The same, with every word that is not known as chatter, and every number. A search is better for too many words
/// than for too few, since it weighs them again.
pub fn wide_subject(question: &str) -> String {
    kept(question, |token, word| {
        token.contains(|letter: char| letter.is_ascii_digit()) || WEIGHTS.weight(word) >= CHATTER_WEIGHT
    })
}

fn kept(question: &str, is_spared: impl Fn(&str, &str) -> bool) -> String {
    let tokens = cues::tokens(question);
    let is_kept = |(token, cues): &(&&str, Vec<String>)| {
        let is_code = !inquest_words::symbols(token).is_empty() || token.contains(['`', '"']);
        is_code
            || token.starts_with(is_ideograph)
            || is_spared(token, &cues::plain(token))
            || chance(cues.iter().map(|cue| WEIGHTS.weight(cue)).sum()) >= LEAST_CHANCE
    };
    let kept = tokens.iter().zip(cues::of_tokens(&tokens)).filter(is_kept);
    Vec::from_iter(kept.map(|(token, _)| token.trim_end_matches(['?', ',', '!']))).join(" ")
}

#[test]
fn chatter_goes_and_names_stay() {
    assert_eq!(subject("hey, any idea where we weigh parcels? thanks"), "weigh parcels");
    assert_eq!(subject("What breaks if I remove `remove`?"), "`remove`");
    assert_eq!(subject("what is this project?"), "");
}

#[test]
fn a_word_that_it_has_never_seen_is_not_taken_for_chatter() {
    assert_eq!(wide_subject("where is the zorbling exporter?"), "zorbling exporter");
    assert_eq!(wide_subject("in v4, where do we send a 405?").split(' ').next(), Some("v4"));
}

#[test]
fn greetings_and_asides_are_no_part_of_a_search() {
    assert_eq!(wide_subject("hmm, dumb question, where do we weigh parcels? cheers"), "weigh parcels");
}
