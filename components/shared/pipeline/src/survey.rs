//! What the host itself learns about a question, before any agent runs.

use inquest_question::{Kind, Past, Reading};
use serde::{Deserialize, Serialize};

use crate::types::{Keyword, Turn};

/// How well the repositories match a question, by a search that the host makes.
///
/// Confidence rests on this and not on the scores of an agent's own searches, which the agent
/// could raise by searching for a chunk's own text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// In the order of the repositories' names.
    #[serde(default)]
    pub repository_ids: Vec<String>,
    pub keywords: Vec<Keyword>,
    /// How many files the repositories have.
    pub files: usize,
    /// The files that best match the question, the best first.
    pub ranking: Vec<RankedFile>,
    #[serde(default)]
    pub unsearched: Unsearched,
}

/// The skipped files that could hold what was asked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unsearched {
    /// The likeliest few, each as `path (reason)`.
    pub named: Vec<String>,
    pub others: usize,
    /// Whether even an answer that was found should name them.
    pub may_change_the_answer: bool,
}

impl Unsearched {
    pub(crate) fn sentence(&self) -> Option<String> {
        let more = if self.others > 0 {
            format!(" and {} more, which `inquest repos show` lists", self.others)
        } else {
            String::new()
        };
        (!self.named.is_empty()).then(|| format!("Not searched: {}{more}.", self.named.join(", ")))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RankedFile {
    pub repository: String,
    pub path: String,
    pub score: f64,
}

/// The text to survey: the question's subject. A follow-up that names no subject of its own, such as "who calls it?",
/// takes that of the last question that did.
pub fn search_text(question: &str, conversation: &[Turn]) -> String {
    let reading = Reading::new(question);
    // The work tree is its subject, whatever its words.
    if Past::new(question).is_about_pending_change() && !reading.has_pasted_text() {
        return String::new();
    }
    let text = match subject(conversation) {
        Some(earlier) if reading.refers_back() => {
            format!("{} {}", reading.subject(), Reading::new(earlier).subject())
        }
        _ => reading.subject(),
    };
    if text.trim().is_empty() && reading.kind() != Kind::Overview {
        question.to_owned()
    } else {
        text.trim().to_owned()
    }
}

/// The earlier question that a follow-up would take its subject from.
pub fn subject(conversation: &[Turn]) -> Option<&str> {
    let questions = || conversation.iter().map(|turn| turn.question.as_str());
    questions().rev().find(|earlier| !Reading::new(earlier).refers_back()).or(questions().next())
}

#[test]
fn only_a_follow_up_without_a_subject_borrows_one() {
    let turn = |question: &str| Turn { question: question.to_owned(), answer: String::new() };
    let conversation = [turn("How is tax rounded?"), turn("Why?")];
    assert_eq!(search_text("Who calls it?", &conversation), "tax rounded");
    assert_eq!(search_text("and the discount?", &conversation), "discount tax rounded");
    assert_eq!(search_text("How are orders shipped?", &conversation), "orders shipped");
    assert_eq!(search_text("Who calls it?", &[]), "Who calls it?");
}
