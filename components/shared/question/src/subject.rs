//! Tells the words that say what a question is about from those that only frame it.

use inquest_fitted::{Table, chance};
use inquest_words::is_ideograph;

use crate::cues;

const WEIGHTS: Table = Table(include_str!("../fitted/subject.txt"));
/// Losing a word of the subject does more harm than keeping a word of chatter.
const LEAST_CHANCE: f32 = 0.3;

/// The words that are left without the question words and the chatter. It may be empty.
pub fn subject(question: &str) -> String {
    let tokens = cues::tokens(question);
    let is_kept = |(token, cues): &(&&str, Vec<String>)| {
        let is_code = !inquest_words::symbols(token).is_empty() || token.contains(['`', '"']);
        is_code
            || token.starts_with(is_ideograph)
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
