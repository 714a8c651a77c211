//! What the host itself learns about a question, before any agent runs.

use serde::{Deserialize, Serialize};

use crate::types::{Keyword, Turn};

/// Confidence rests on this and not on the scores of an agent's own searches, which the agent
/// could raise by searching for a chunk's own text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    pub keywords: Vec<Keyword>,
    /// How many files the repositories have.
    pub files: usize,
    /// The files that best match the question, the best first.
    pub ranking: Vec<RankedFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RankedFile {
    pub repository: String,
    pub path: String,
    pub score: f64,
}

/// The text to survey. A follow-up that names no subject of its own, such as "who calls it?",
/// takes that of the last question that did.
pub fn search_text(question: &str, conversation: &[Turn]) -> String {
    let mut earlier = conversation.iter().rev().map(|turn| turn.question.as_str());
    match earlier.find(|earlier| !refers_back(earlier)).or(conversation.first().map(|t| t.question.as_str()))
    {
        Some(subject) if refers_back(question) => format!("{question} {subject}"),
        _ => question.to_owned(),
    }
}

fn refers_back(question: &str) -> bool {
    const POINTERS: [&str; 10] =
        ["it", "its", "that", "this", "these", "those", "they", "them", "their", "there"];
    let mut points = false;
    inquest_words::words(question, |word| points |= POINTERS.contains(&word.text.to_lowercase().as_str()));
    let subjects = inquest_words::keywords(question).len();
    inquest_words::symbols(question).is_empty() && subjects <= if points { 4 } else { 1 }
}

#[test]
fn only_a_follow_up_without_a_subject_borrows_one() {
    let turn = |question: &str| Turn { question: question.to_owned(), answer: String::new() };
    let conversation = [turn("How is tax rounded?"), turn("Why?")];
    assert_eq!(search_text("Who calls it?", &conversation), "Who calls it? How is tax rounded?");
    assert_eq!(search_text("How are orders shipped?", &conversation), "How are orders shipped?");
    assert_eq!(search_text("Who calls it?", &[]), "Who calls it?");
}
