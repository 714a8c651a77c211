//! "Which tests cover `total`?"

use crate::wording::Wording;

pub fn is_asked(question: &Wording) -> bool {
    question.says_any(&["tested", "which tests", "what tests", "tests for", "tests of"])
}

#[test]
fn it_is_told_from_questions_with_similar_words() {
    assert!(is_asked(&Wording::new("Is rounding tested?")));
    assert!(!is_asked(&Wording::new("How does the test client send cookies?")));
}
