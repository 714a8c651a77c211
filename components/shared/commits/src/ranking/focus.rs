//! Finds the lines of the evidence that a question is about.

use super::terms::{TermSet, WeightedTerms};
use crate::span::Span;
use crate::text;

/// What a term still counts for one line away from where it is.
const FADE: f64 = 0.4;
/// How many lines away a term counts at all.
const REACH: usize = 4;
/// How strongly the best matching lines stand out.
const SHARPNESS: f64 = 8.0;
/// How quickly later spans lose weight.
const SPAN_DECAY: f64 = 0.75;
/// Comments repeat a question's words more readily than the code that it asks about.
const COMMENT: f64 = 0.5;

pub struct Focus {
    /// For each span, and each of its [`text::lines`]: from 0 to 1 for the likeliest line of all.
    pub lines: Vec<Vec<f64>>,
    /// The question's terms that the evidence has.
    pub terms: TermSet,
}

impl Focus {
    pub fn new(question: &mut WeightedTerms, spans: &[Span]) -> Focus {
        let texts: Vec<_> = spans.iter().map(|span| text::lines(&span.content)).collect();
        let found: Vec<Vec<TermSet>> = texts
            .iter()
            .map(|lines| lines.iter().map(|line| question.terms_in(line.text)).collect())
            .collect();
        let weights = weights(question, &found.concat());

        let mut lines: Vec<Vec<f64>> = Vec::new();
        for (at, span) in spans.iter().enumerate() {
            // A function's name holds for all of its lines, or its signature would always win.
            let named = question.terms_in(&span.name);
            let mut likelihoods = Vec::new();
            for (line, text) in texts[at].iter().enumerate() {
                let nearness = |term| if named & term != 0 { 1.0 } else { nearness(&found[at], line, term) };
                let relevance: f64 = weights.iter().map(|&(term, weight)| weight * nearness(term)).sum();
                let kind = if text::is_comment(text.text) { COMMENT } else { 1.0 };
                likelihoods.push(kind * (SHARPNESS * relevance).exp() / (1.0 + at as f64).powf(SPAN_DECAY));
            }
            lines.push(likelihoods);
        }
        let highest = lines.iter().flatten().copied().fold(0.0, f64::max);
        lines.iter_mut().flatten().for_each(|line| *line /= highest);
        Focus { lines, terms: weights.iter().map(|(term, _)| term).sum() }
    }
}

/// Each term that the lines have, weighted by how well it tells them apart. They add up to 1.
fn weights(question: &WeightedTerms, lines: &[TermSet]) -> Vec<(TermSet, f64)> {
    let weigh = |term: TermSet| {
        let count = lines.iter().filter(|&line| line & term != 0).count() as f64;
        (count > 0.0).then(|| (term, question.share(term) * (1.0 + lines.len() as f64 / (1.0 + count)).ln()))
    };
    let weights: Vec<_> = question.terms().filter_map(weigh).collect();
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    weights.into_iter().map(|(term, weight)| (term, weight / total)).collect()
}

/// 1 on a line that has the term, and less the further the nearest such line is.
fn nearness(lines: &[TermSet], line: usize, term: TermSet) -> f64 {
    let around = line.saturating_sub(REACH)..lines.len().min(line + REACH + 1);
    let distance = around.filter(|&at| lines[at] & term != 0).map(|at| at.abs_diff(line)).min();
    distance.map_or(0.0, |distance| FADE.powi(distance as i32))
}
