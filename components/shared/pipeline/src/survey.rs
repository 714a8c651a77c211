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
    match subject(conversation) {
        Some(subject) if refers_back(question) => format!("{} {}", unframed(question), unframed(subject)),
        _ => unframed(question),
    }
}

/// The earlier question that a follow-up would take its subject from.
pub fn subject(conversation: &[Turn]) -> Option<&str> {
    let questions = || conversation.iter().map(|turn| turn.question.as_str());
    questions().rev().find(|earlier| !refers_back(earlier)).or(questions().next())
}

fn unframed(question: &str) -> String {
    inquest_words::impact_subject(question).unwrap_or_else(|| question.to_owned())
}

fn refers_back(question: &str) -> bool {
    const PRONOUNS: [&str; 5] = ["it", "its", "they", "them", "their"];
    // These surely point back only at the end, where no noun follows them.
    const POINTERS: [&str; 4] = ["that", "this", "these", "those"];
    // Words that say what is wanted, and not about what.
    const REQUESTS: &str = "call caller test define example detail change add need happen mean";
    let mut words = Vec::new();
    inquest_words::words(question, |word| words.push(word.text.to_lowercase()));
    let requests = inquest_words::terms(REQUESTS);
    let keywords = inquest_words::keywords(question).into_iter();
    let subjects = keywords
        .filter(|(word, term)| !inquest_words::is_stop_word(word.text) && !requests.contains(term))
        .count();
    let points = words.iter().any(|word| PRONOUNS.contains(&word.as_str()))
        || words.last().is_some_and(|word| POINTERS.contains(&word.as_str()));
    inquest_words::symbols(question).is_empty() && (subjects == 0 || (points && subjects <= 2))
}

#[test]
fn only_a_follow_up_without_a_subject_borrows_one() {
    let turn = |question: &str| Turn { question: question.to_owned(), answer: String::new() };
    let conversation = [turn("How is tax rounded?"), turn("Why?")];
    for question in
        ["Who calls it?", "Is that tested?", "Does it use floats?", "Where is the setting for that?"]
    {
        assert_eq!(search_text(question, &conversation), format!("{question} How is tax rounded?"));
    }
    for question in [
        "How are orders shipped?",
        "Is there a timeout?",
        "What about refunds?",
        "How does this library retry?",
    ] {
        assert_eq!(search_text(question, &conversation), question);
    }
    assert_eq!(search_text("Who calls it?", &[]), "Who calls it?");
}
