//! What came back for one question, and how good it is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Question;
use crate::definitions::{DefinitionScores, Span};
use crate::statistics::mean;

/// How many files the ranking measures look at.
const DEPTH: usize = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    /// With no expected files, it is one that its repository cannot answer.
    #[serde(flatten)]
    pub question: Question,
    /// Where it was asked, if that is not its own repository.
    pub asked_of: Option<String>,
    /// The best first, once each.
    pub ranked_files: Vec<String>,
    /// The share of its expected keywords in the answer or, for a search, in the hits.
    pub keyword_coverage: Option<f64>,
    /// `None` if the question expects no definitions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definitions: Option<DefinitionScores>,
    /// `None` for a search.
    pub answer: Option<Answer>,
    pub latency_ms: f64,
    /// Why the question failed. It then scores 0.
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    /// In order, once each.
    pub cited_files: Vec<String>,
    pub confidence: f64,
    pub found: bool,
    pub degraded: bool,
    /// Of a keyed question: whether the reply shows the answer, or rightly says that there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_answered: Option<bool>,
    /// What the evidence term was computed from.
    pub evidence_inputs: BTreeMap<String, f64>,
}

impl Outcome {
    /// `files` may repeat. `text` is searched for the expected keywords.
    pub fn new(question: Question, files: Vec<String>, text: &str, mut answer: Option<Answer>) -> Self {
        let text = text.to_lowercase();
        let keyword_coverage = mean(
            question.expected_keywords.iter().map(|word| f64::from(text.contains(&word.to_lowercase()))),
        );
        if let Some(answer) = &mut answer {
            answer.cited_files = distinct(std::mem::take(&mut answer.cited_files));
        }
        Self { question, ranked_files: distinct(files), keyword_coverage, answer, ..Self::default() }
            .showing(&[])
    }

    /// Scores the places that the reply shows, in order, each with the name of its chunk.
    pub fn showing(self, places: &[(String, Span)]) -> Self {
        Self { definitions: DefinitionScores::new(&self.question.expected_definitions, places), ..self }
    }

    pub fn is_answerable(&self) -> bool {
        !self.question.expected_files.is_empty()
    }

    /// The ranks, counted from 1, of the expected files among these.
    fn ranks<'a>(&'a self, files: &'a [String], depth: usize) -> impl Iterator<Item = f64> + 'a {
        let ranked = files.iter().take(depth).zip(1u32..);
        ranked
            .filter(|(file, _)| self.question.expected_files.contains(file))
            .map(|(_, rank)| f64::from(rank))
    }

    fn expected(&self) -> f64 {
        self.question.expected_files.len() as f64
    }

    pub fn recall(&self) -> f64 {
        self.ranks(&self.ranked_files, DEPTH).count() as f64 / self.expected()
    }

    /// With binary gains, over the best that the expected files allow.
    pub fn ndcg(&self) -> f64 {
        let gain = |rank: f64| 1.0 / (rank + 1.0).log2();
        let best: f64 =
            (1u32..).take(self.question.expected_files.len().min(DEPTH)).map(f64::from).map(gain).sum();
        self.ranks(&self.ranked_files, DEPTH).map(gain).fold(0.0, |sum, gain| sum + gain) / best
    }

    pub fn reciprocal_rank(&self) -> f64 {
        self.ranks(&self.ranked_files, DEPTH).next().map_or(0.0, |rank| 1.0 / rank)
    }

    pub fn has_expected_file_within(&self, depth: usize) -> bool {
        self.ranks(&self.ranked_files, depth).next().is_some()
    }

    pub fn cited_recall(&self) -> Option<f64> {
        self.answer
            .as_ref()
            .map(|answer| self.ranks(&answer.cited_files, usize::MAX).count() as f64 / self.expected())
    }

    /// An answer that cites nothing scores 0.
    pub fn cited_precision(&self) -> Option<f64> {
        let cited = &self.answer.as_ref()?.cited_files;
        Some(self.ranks(cited, usize::MAX).count() as f64 / cited.len().max(1) as f64)
    }

    /// Whether an expected file is among the first three cited.
    pub fn is_hit(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| self.ranks(&answer.cited_files, 3).next().is_some())
    }
}

fn distinct(mut files: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    files
}

#[test]
fn the_measures_match_a_worked_example() {
    let texts = |words: &str| words.split(' ').map(String::from).collect::<Vec<_>>();
    let question = Question {
        expected_files: texts("a b c"),
        expected_keywords: texts("Tax rate"),
        ..Question::default()
    };
    let answer = Answer { cited_files: texts("x x y a z"), ..Answer::default() };
    let outcome = Outcome::new(question, texts("x a a y b"), "the tax", Some(answer));
    let ndcg = (1.0 / 3f64.log2() + 1.0 / 5f64.log2()) / (1.0 + 1.0 / 3f64.log2() + 0.5);
    assert!((outcome.ndcg() - ndcg).abs() < 1e-12);
    assert_eq!(
        (outcome.recall(), outcome.reciprocal_rank(), outcome.keyword_coverage),
        (2.0 / 3.0, 0.5, Some(0.5))
    );
    assert_eq!(
        (outcome.cited_recall(), outcome.cited_precision(), outcome.is_hit()),
        (Some(1.0 / 3.0), Some(0.25), true)
    );
}
