//! Weighs a question's terms by how rare they are in commit messages, and finds them in messages and in code.

use std::collections::HashMap;

use inquest_question::Reading;
use inquest_words::{term, words};

use crate::index::{Entry, Log, term_key};

/// A set of the question's terms, one bit for each.
pub type TermSet = u64;

/// A variant that is less sure than this to mean the same as its word is not looked for.
const LEAST_CERTAINTY: f32 = 0.5;

pub struct WeightedTerms {
    /// What each spelling stands for. Two words that are run together stand for both.
    meanings: HashMap<u32, TermSet>,
    /// Which bytes those spellings start with, so that most words need not be stemmed.
    initials: [bool; 256],
    /// Larger for terms that few messages have. They add up to 1.
    weights: Vec<f64>,
    /// For each commit, the terms in its subject and those in the rest of its message.
    in_messages: Vec<(TermSet, TermSet)>,
    /// The words seen so far, since stemming is the slow part.
    seen: HashMap<String, TermSet>,
}

impl WeightedTerms {
    pub fn new(question: &Reading, log: &Log) -> WeightedTerms {
        let mut terms = WeightedTerms {
            meanings: HashMap::new(),
            initials: [false; 256],
            weights: Vec::new(),
            in_messages: vec![(0, 0); log.entries.len()],
            seen: HashMap::new(),
        };
        let concepts = &question.search_terms().concepts;
        for concept in concepts.iter().filter(|concept| !concept.joined).take(TermSet::BITS as usize) {
            for (spelling, _) in concept.terms().filter(|(_, certainty)| *certainty >= LEAST_CERTAINTY) {
                terms.learn(spelling, 1 << terms.weights.len());
            }
            terms.weights.push(concept.emphasis.into());
        }
        for concept in concepts.iter().filter(|concept| concept.joined) {
            let parts = terms.terms_in(&concept.text);
            terms.learn(&concept.term, parts);
        }
        terms.seen.clear();
        terms.weigh_by_rarity(log);
        terms
    }

    fn learn(&mut self, spelling: &str, meaning: TermSet) {
        *self.meanings.entry(term_key(spelling)).or_default() |= meaning;
        self.initials[usize::from(spelling.bytes().next().unwrap_or_default())] = true;
    }

    fn weigh_by_rarity(&mut self, log: &Log) {
        for (&key, &meaning) in &self.meanings {
            for posting in log.postings.of(key) {
                let (subject, body) = &mut self.in_messages[posting.commit as usize];
                *(if posting.is_in_subject { subject } else { body }) |= meaning;
            }
        }
        for (at, weight) in self.weights.iter_mut().enumerate() {
            let found =
                self.in_messages.iter().filter(|(subject, body)| (subject | body) & (1 << at) != 0).count();
            *weight *= (1.0 + (log.entries.len() as f64 + 10.0) / (found as f64 + 2.0)).ln();
        }
        let total: f64 = self.weights.iter().sum();
        self.weights.iter_mut().for_each(|weight| *weight /= total);
    }

    pub fn terms_in(&mut self, text: &str) -> TermSet {
        let mut found = 0;
        words(text, |word| {
            let initial = word.text.bytes().next().unwrap_or_default().to_ascii_lowercase();
            if initial.is_ascii() && !self.initials[usize::from(initial)] {
                return;
            }
            found |= self.seen.get(word.text).copied().unwrap_or_else(|| {
                let terms = self.meanings.get(&term_key(&term(word))).copied().unwrap_or_default();
                *self.seen.entry(word.text.to_owned()).or_insert(terms)
            });
        });
        found
    }

    /// Each term by itself.
    pub fn terms(&self) -> impl Iterator<Item = TermSet> {
        (0..self.weights.len()).map(|at| 1 << at)
    }

    pub fn in_subject(&self, commit: usize) -> TermSet {
        self.in_messages[commit].0
    }

    pub fn in_message(&self, commit: usize) -> TermSet {
        self.in_messages[commit].0 | self.in_messages[commit].1
    }

    /// From 0 to 1: how much of the question a message says. A long body has many words by chance.
    pub fn share_in_message(&self, commit: usize, entry: &Entry) -> f64 {
        let (subject, body) = self.in_messages[commit];
        let body_weight = 0.8 / (1.0 + entry.body_terms as f64 / 150.0);
        self.share(subject) + body_weight * self.share(body & !subject)
    }

    /// From 0 to 1: how much of the question these terms are.
    pub fn share(&self, terms: TermSet) -> f64 {
        if terms == 0 {
            return 0.0;
        }
        (0..).zip(&self.weights).filter(|(at, _)| terms & (1 << at) != 0).map(|(_, weight)| weight).sum()
    }
}
