//! The SDK's `impact_subject`, which plugins use. Inquest itself reads a subject with the fitted model.

const PHRASES: [&str; 11] = [
    "what breaks",
    "what would break",
    "what will break",
    "what could break",
    "what is affected",
    "what would be affected",
    "what depends on",
    "impact of changing",
    "impact of removing",
    "impact of renaming",
    "blast radius",
];

/// Words that only say that a change is meant. The code that is asked about need not have them.
const CHANGE_WORDS: &str = "break breaks affected depends impact blast radius change changed changing edit \
                     modify remove removed removing rename renamed renaming delete";

fn is_asked(question: &str) -> bool {
    let spaced: String = question.split_whitespace().map(|word| bare(word) + " ").collect();
    let spaced = format!(" {spaced}");
    PHRASES.iter().any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

/// A question such as "what breaks if I change `total`?" without its words about breaking and changing.
/// `None` for any other question.
pub fn impact_subject(question: &str) -> Option<String> {
    if !is_asked(question) {
        return None;
    }
    let is_about_change = |word: &str| CHANGE_WORDS.split(' ').any(|known| known == bare(word));
    let kept: Vec<&str> = question.split_whitespace().filter(|word| !is_about_change(word)).collect();
    Some(kept.join(" "))
}

/// Backticks stay, so that a function called `remove` is kept.
fn bare(word: &str) -> String {
    word.trim_end_matches(['?', ',', '.']).to_lowercase()
}

#[test]
fn only_a_question_about_impact_loses_its_words_about_change() {
    assert_eq!(impact_subject("What breaks if I remove `remove`?").unwrap(), "What if I `remove`?");
    assert_eq!(impact_subject("How are line breaks changed?"), None);
}
