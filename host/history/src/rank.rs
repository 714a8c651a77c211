//! Scores commits by how likely they are to explain what a question asks about.

use std::collections::{HashMap, HashSet};

use inquest_words::{keywords, terms};

use crate::lineage::Touch;
use crate::log::{Entry, Log, term_key};
use crate::{Span, message, text};

/// A commit that may explain the evidence.
pub struct Candidate {
    /// An index into [`Log::entries`].
    pub commit: usize,
    pub spans: Vec<usize>,
    pub score: f64,
}

/// The question's terms, with weights that add up to 1.
struct Question(Vec<(String, u32, f64)>);

impl Question {
    fn new(text: &str, log: &Log) -> Question {
        let mut weighted = Vec::new();
        for (_, term) in keywords(text).into_iter().take(40) {
            let key = term_key(&term);
            let found = log.entries.iter().filter(|entry| presence(entry, key) > 0.0).count();
            weighted.push((term, key, (1.0 + (log.entries.len() as f64 + 10.0) / (found as f64 + 2.0)).ln()));
        }
        let total: f64 = weighted.iter().map(|(_, _, weight)| weight).sum();
        weighted.iter_mut().for_each(|(_, _, weight)| *weight /= total);
        Question(weighted)
    }

    fn in_text(&self, text: &str) -> f64 {
        let terms = terms(text);
        self.0.iter().filter(|(term, ..)| terms.contains(term)).map(|(_, _, weight)| weight).sum()
    }

    fn in_message(&self, entry: &Entry) -> f64 {
        self.0.iter().map(|(_, key, weight)| weight * presence(entry, *key)).sum()
    }
}

fn presence(entry: &Entry, key: u32) -> f64 {
    if entry.subject_terms.binary_search(&key).is_ok() {
        1.0
    } else if entry.body_terms.binary_search(&key).is_ok() {
        0.8 / (1.0 + entry.body_terms.len() as f64 / 150.0)
    } else {
        0.0
    }
}

#[derive(Default)]
struct Work {
    spans: Vec<usize>,
    words: String,
    focus: f64,
}

/// `touches` has a list for each span. The best come first.
pub fn rank(
    question: &str,
    log: &Log,
    spans: &[Span],
    touches: &[Vec<Touch>],
    ignored: &HashSet<String>,
) -> Vec<Candidate> {
    let question = Question::new(question, log);
    let mut works = HashMap::<&str, Work>::new();
    for (at, (span, touches)) in spans.iter().zip(touches).enumerate() {
        let heat: Vec<f64> =
            text::lines(&span.content).iter().map(|line| 0.02 + question.in_text(line.text)).collect();
        let total: f64 = heat.iter().sum();
        for touch in touches {
            let work = works.entry(&touch.hash).or_default();
            if work.spans.last() != Some(&at) {
                work.spans.push(at);
            }
            work.words.extend([&touch.words, " "]);
            work.focus +=
                heat.get(touch.line).unwrap_or(&0.0) / total * f64::from(touch.share) / (1.0 + at as f64);
        }
    }
    let mut candidates = Vec::new();
    for (commit, entry) in log.entries.iter().enumerate() {
        let work = works.remove(entry.hash.as_str()).unwrap_or_default();
        let said = question.in_message(entry);
        if (work.spans.is_empty() && said < 0.3) || ignored.contains(&entry.hash) {
            continue;
        }
        let mut score = 0.8 * said + 0.5 * question.in_text(&work.words) + 0.3 * work.focus.min(1.0).sqrt();
        score /= 1.0 + entry.changes.len() as f64 / 40.0;
        if entry.merge || message::is_upkeep(&entry.message) {
            score *= 0.5;
        }
        let most = if work.spans.is_empty() { 0.49 } else { 1.0 };
        candidates.push(Candidate { commit, spans: work.spans, score: score.min(most) });
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    candidates
}
