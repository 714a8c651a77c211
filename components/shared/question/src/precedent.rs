//! Reads whether a how-to question wants a precedent, and which.

const CREATING: [&str; 8] = ["new", "own", "custom", "another", "implement", "extend", "plug", "add"];
const LIKENING: [&str; 3] = ["like", "similar", "alongside"];
/// What may stand between one of those and the precedent.
const FILLERS: [&str; 4] = ["the", "to", "existing", "a"];

fn words(question: &str) -> impl Iterator<Item = &str> {
    question.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

pub fn wants_something_new(question: &str) -> bool {
    words(question).any(|word| CREATING.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

pub fn likened_to(question: &str) -> Option<&str> {
    // In "I'd like to", it likens nothing.
    let after = question.rsplit_once("d like").map_or(question, |(_, after)| after);
    words(after).skip_while(|word| !LIKENING.contains(word)).skip(1).find(|word| !FILLERS.contains(word))
}

#[test]
fn only_a_comparison_names_a_precedent() {
    assert_eq!(likened_to("I'd like to add a carrier similar to the post one"), Some("post"));
    assert_eq!(likened_to("I would like a new carrier"), None);
}
