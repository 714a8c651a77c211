//! Reads whether a how-to question wants a precedent, and which.

use inquest_words::is_stop_word;

const CREATING: [&str; 10] =
    ["new", "own", "custom", "another", "implement", "extend", "plug", "add", "adding", "contribute"];
/// What may stand between one of those and the thing's name, and what may follow that.
const BEFORE_NOUN: [&str; 6] = ["support", "built", "builtin", "kind", "sort", "brand"];
const AFTER_NOUN: [&str; 4] = ["class", "type", "next", "itself"];
const LIKENING: [&str; 3] = ["like", "similar", "alongside"];
/// What may stand between one of those and the precedent.
const FILLERS: [&str; 4] = ["the", "to", "existing", "a"];

fn words(question: &str) -> impl Iterator<Item = &str> {
    question.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// The last word of the phrase that follows "add" or the like, which is its noun.
pub fn new_thing(question: &str) -> Option<&str> {
    let ends_phrase =
        |word: &&str| is_stop_word(word) || is_among(word, &LIKENING) || is_among(word, &AFTER_NOUN);
    question.split([',', '?', '(', ';']).flat_map(|part| part.split(". ")).find_map(|clause| {
        let phrase = words(clause).skip_while(|word| !is_among(word, &CREATING));
        let phrase = phrase.skip_while(|word| {
            is_stop_word(word) || is_among(word, &CREATING) || is_among(word, &BEFORE_NOUN)
        });
        phrase.take_while(|word| !ends_phrase(word)).last()
    })
}

pub fn likened_to(question: &str) -> Option<&str> {
    new_thing(question)?;
    // In "I'd like to", it likens nothing.
    let after = question.rsplit_once("d like").map_or(question, |(_, after)| after);
    words(after).skip_while(|word| !LIKENING.contains(word)).skip(1).find(|word| !FILLERS.contains(word))
}

#[test]
fn only_a_comparison_names_a_precedent() {
    assert_eq!(likened_to("I'd like to add a carrier similar to the post one"), Some("post"));
    assert_eq!(likened_to("I would like a new carrier"), None);
}

#[test]
fn the_new_thing_is_the_noun_of_its_phrase() {
    assert_eq!(new_thing("How do I add support for a new parcel carrier, say pigeons?"), Some("carrier"));
    assert_eq!(new_thing("adding a built-in tariff that depends on weight"), Some("tariff"));
    assert_eq!(new_thing("how do I print a label"), None);
}
