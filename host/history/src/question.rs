//! Weighs a question's terms, and finds them in messages and in code.

use std::collections::HashMap;

use inquest_words::{keywords, term, words};

use crate::log::{Entry, Log, term_key};

/// A set of the question's terms, one bit for each.
pub type Terms = u64;

pub struct Question {
    keys: Vec<u32>,
    /// Larger for terms that few messages have. They add up to 1.
    weights: Vec<f64>,
    /// The words seen so far, since stemming is the slow part.
    seen: HashMap<String, Terms>,
}

impl Question {
    pub fn new(text: &str, log: &Log) -> Question {
        let keys: Vec<u32> =
            keywords(text).iter().take(Terms::BITS as usize).map(|(_, term)| term_key(term)).collect();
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
        Question { keys, weights, seen: HashMap::new() }
    }

    pub fn terms_in(&mut self, text: &str) -> Terms {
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
    pub fn terms(&self) -> impl Iterator<Item = Terms> {
        (0..self.keys.len()).map(|at| 1 << at)
    }

    /// The terms that a message has, and from 0 to 1 how much of the question it says. A long body
    /// has many words by chance.
    pub fn in_message(&self, entry: &Entry) -> (Terms, f64) {
        let (subject, body) = (self.terms_among(&entry.subject_terms), self.terms_among(&entry.body_terms));
        let trust = 0.8 / (1.0 + entry.body_terms.len() as f64 / 150.0);
        (subject | body, self.share(subject) + trust * self.share(body & !subject))
    }

    fn terms_among(&self, sorted_keys: &[u32]) -> Terms {
        let present = self.keys.iter().enumerate().filter(|(_, key)| sorted_keys.binary_search(key).is_ok());
        present.map(|(at, _)| 1 << at).sum()
    }

    /// From 0 to 1: how much of the question these terms are.
    pub fn share(&self, terms: Terms) -> f64 {
        self.weights
            .iter()
            .enumerate()
            .filter(|(at, _)| terms & (1 << at) != 0)
            .map(|(_, weight)| weight)
            .sum()
    }
}
