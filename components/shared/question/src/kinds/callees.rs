//! "What does `total` call?"

use crate::wording::Wording;

pub fn is_asked(question: &Wording) -> bool {
    question.says_any(&["callees"])
        || (question.says_any(&["what does"]) && question.ends_with_any(&["call"]))
}

#[test]
fn it_is_told_from_questions_with_similar_words() {
    assert!(is_asked(&Wording::new("What does `total` call?")));
    assert!(!is_asked(&Wording::new("What does a call to `total` return?")));
}
