//! Weighs a question's terms by how rare they are in commit messages, and finds them in messages and in code.

use std::collections::HashMap;

use inquest_question::Reading;
use inquest_words::{term, words};

use crate::log::{Entry, Log, term_key};

/// A set of the question's terms, one bit for each.
pub type TermSet = u64;

pub struct WeightedTerms {
    keys: Vec<u32>,
    /// Larger for terms that few messages have. They add up to 1.
    weights: Vec<f64>,
    /// The words seen so far, since stemming is the slow part.
    seen: HashMap<String, TermSet>,
}

impl WeightedTerms {
    pub fn new(question: &Reading, log: &Log) -> WeightedTerms {
        let keys: Vec<u32> =
            question.keywords().iter().take(TermSet::BITS as usize).map(|(_, term)| term_key(term)).collect();
        let rarity = |key: &u32| {
            let has = |entry: &&Entry| {
                [&entry.subject_terms, &entry.body_terms].iter().any(|keys| keys.binary_search(key).is_ok())
            };
            let found = log.entries.iter().filter(has).count();
            (1.0 + (log.entries.len() as f64 + 10.0) / (found as f64 + 2.0)).ln()
        };
        let mut weights: Vec<f64> = keys.iter().map(rarity).collect();
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        WeightedTerms { keys, weights, seen: HashMap::new() }
    }

    pub fn terms_in(&mut self, text: &str) -> TermSet {
        let mut found = 0;
        words(text, |word| {
            found |= self.seen.get(word.text).copied().unwrap_or_else(|| {
                let terms = self.terms_among(&[term_key(&term(word))]);
                *self.seen.entry(word.text.to_owned()).or_insert(terms)
            });
        });
        found
    }

    /// Each term by itself.
    pub fn terms(&self) -> impl Iterator<Item = TermSet> {
        (0..self.keys.len()).map(|at| 1 << at)
    }

    /// The terms that a message has, and from 0 to 1 how much of the question it says. A long body
    /// has many words by chance.
    pub fn in_message(&self, entry: &Entry) -> (TermSet, f64) {
        let subject = self.terms_among(&entry.subject_terms);
        let body = self.terms_among(&entry.body_terms);
        let body_weight = 0.8 / (1.0 + entry.body_terms.len() as f64 / 150.0);
        (subject | body, self.share(subject) + body_weight * self.share(body & !subject))
    }

    fn terms_among(&self, sorted_keys: &[u32]) -> TermSet {
        let present = self.keys.iter().enumerate().filter(|(_, key)| sorted_keys.binary_search(key).is_ok());
        present.map(|(at, _)| 1 << at).sum()
    }

    /// From 0 to 1: how much of the question these terms are.
    pub fn share(&self, terms: TermSet) -> f64 {
        self.weights
            .iter()
            .enumerate()
            .filter(|(at, _)| terms & (1 << at) != 0)
            .map(|(_, weight)| weight)
            .sum()
    }
}
