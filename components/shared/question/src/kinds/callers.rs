//! "Who calls `total`?"

use crate::wording::Wording;

pub fn is_asked(question: &Wording) -> bool {
    question.says_any(&[
        "who calls",
        "what calls",
        "who uses",
        "what uses",
        "callers",
        "called from",
        "usages",
    ])
}

#[test]
fn it_is_told_from_questions_with_similar_words() {
    assert!(is_asked(&Wording::new("Where is `total` called from?")));
    assert!(!is_asked(&Wording::new("What is the main class called?")));
}
