//! "Why is tax rounded half up?"

use crate::wording::Wording;

const PHRASES: &[&str] = &["why", "rationale", "reason for", "reason behind", "motivation", "how come"];
/// These languages put no spaces around a word.
const IN_CHINESE_AND_JAPANESE: &[&str] = &["为什么", "为何", "なぜ", "どうして"];

pub fn is_asked(question: &Wording) -> bool {
    question.says_any(PHRASES) || IN_CHINESE_AND_JAPANESE.iter().any(|word| question.text.contains(word))
}

#[test]
fn it_is_told_from_questions_with_similar_words() {
    assert!(is_asked(&Wording::new("What is the reason for the cache?")));
    assert!(is_asked(&Wording::new("为什么要缓存订单?")));
    assert!(!is_asked(&Wording::new("Where is the reason phrase set?")));
}
