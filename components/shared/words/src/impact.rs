//! Recognises a question about what a change would affect.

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

/// Words that frame such a question, and that the code it is about need not have.
const FRAME: &str = "break breaks affected depends impact blast radius change changed changing edit \
                     modify remove removed removing rename renamed renaming delete";

/// What is left of "what breaks if I change `total`?" without its frame. `None` for any other question.
pub fn impact_subject(question: &str) -> Option<String> {
    let bare = |word: &str| word.trim_end_matches(['?', ',', '.']).to_lowercase();
    let spaced: String = question.split_whitespace().map(|word| format!(" {}", bare(word))).collect();
    let asks = PHRASES.iter().any(|phrase| format!("{spaced} ").contains(&format!(" {phrase} ")));
    let kept = question.split_whitespace().filter(|word| FRAME.split(' ').all(|frame| frame != bare(word)));
    asks.then(|| kept.collect::<Vec<_>>().join(" "))
}

#[test]
fn only_a_question_about_impact_loses_its_frame() {
    assert_eq!(impact_subject("What breaks if I remove `remove`?").unwrap(), "What if I `remove`?");
    assert_eq!(impact_subject("How are line breaks changed?"), None);
}
