//! The figures of one run over a question set, and how two runs differ.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::calibration::{self, Bin, Forecast};
use crate::statistics::mean;
use crate::{Outcome, keyed};

/// Figures by name. One that does not apply to the run is absent.
pub type Metrics = BTreeMap<String, f64>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    /// RFC 3339.
    pub timestamp: String,
    pub question_set: String,
    /// `search`, or the preset's name.
    pub mode: String,
    pub metrics: Metrics,
    pub by_repository: BTreeMap<String, Metrics>,
    /// Of keyed questions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_kind: BTreeMap<String, Metrics>,
    pub reliability: Vec<Bin>,
    pub outcomes: Vec<Outcome>,
}

/// A question whose NDCG@10 is not the same in two reports.
#[derive(Debug, Serialize)]
pub struct Change<'a> {
    pub id: &'a str,
    pub question: &'a str,
    pub before: f64,
    pub after: f64,
}

impl Report {
    pub const FORMAT: u32 = 1;

    /// Every figure's name and its title, in the order to show them.
    pub const METRICS: [(&str, &str); 28] = [
        ("questions", "Questions"),
        ("errors", "Errors"),
        ("degraded", "Degraded answers"),
        ("answered", "Answered"),
        ("high", "Marked high"),
        ("answered_when_high", "Answered, of those marked high"),
        ("absent_not_found", "With no answer, marked not found"),
        ("recall", "Recall@10"),
        ("ndcg", "NDCG@10"),
        ("mrr", "MRR"),
        ("file_first", "Expected file first"),
        ("file_in_five", "Expected file in the first five"),
        ("definition_first", "Expected definition first"),
        ("definition_recall", "Definition recall@10"),
        ("cited_recall", "Cited-file recall"),
        ("cited_precision", "Cited-file precision"),
        ("keyword_coverage", "Keyword coverage"),
        ("meets_min_confidence", "Meets min_confidence"),
        ("mean_confidence", "Mean confidence"),
        ("hit_rate", "Expected file in the first three cited"),
        ("answerable_not_found", "Answerable, marked not found"),
        ("unanswerable_low", "Unanswerable, marked low or not found"),
        ("brier", "Brier score"),
        ("ece", "ECE"),
        ("ece_answerable", "ECE, answerable alone"),
        ("auroc", "AUROC"),
        ("latency_median_ms", "Latency, median (ms)"),
        ("latency_p95_ms", "Latency, 95th percentile (ms)"),
    ];

    pub fn new(timestamp: String, question_set: String, mode: String, outcomes: Vec<Outcome>) -> Self {
        let mut groups: BTreeMap<String, Vec<&Outcome>> = BTreeMap::new();
        let mut kinds: BTreeMap<String, Vec<&Outcome>> = BTreeMap::new();
        for outcome in &outcomes {
            if outcome.question.shows.is_some() {
                kinds.entry(outcome.question.kind.clone()).or_default().push(outcome);
            }
            groups.entry(outcome.question.repo.clone().unwrap_or_default()).or_default().push(outcome);
        }
        let all: Vec<&Outcome> = outcomes.iter().collect();
        Self {
            format: Self::FORMAT,
            timestamp,
            question_set,
            mode,
            metrics: metrics(&all),
            by_repository: groups.into_iter().map(|(name, group)| (name, metrics(&group))).collect(),
            by_kind: kinds.into_iter().map(|(name, group)| (name, metrics(&group))).collect(),
            reliability: calibration::reliability(&forecasts(&all)),
            outcomes,
        }
    }

    /// What differs since `before` among the questions that both have, the worst first.
    pub fn changes_since<'a>(&'a self, before: &Self) -> Vec<Change<'a>> {
        let change = |now: &'a Outcome| {
            let then = before
                .outcomes
                .iter()
                .find(|then| then.is_answerable() && then.question.id == now.question.id)?;
            Some(Change {
                id: &now.question.id,
                question: &now.question.question,
                before: then.ndcg(),
                after: now.ndcg(),
            })
        };
        let mut changes: Vec<Change<'a>> =
            self.outcomes.iter().filter(|now| now.is_answerable()).filter_map(change).collect();
        changes.retain(|change| change.before != change.after);
        changes.sort_by(|a, b| (a.after - a.before).total_cmp(&(b.after - b.before)));
        changes
    }
}

fn forecasts(outcomes: &[&Outcome]) -> Vec<Forecast> {
    let by_files = outcomes.iter().filter(|outcome| outcome.question.shows.is_none());
    let by_files =
        by_files.filter_map(|outcome| Some((outcome.answer.as_ref()?.confidence, outcome.is_hit())));
    by_files.chain(keyed::forecasts(outcomes)).collect()
}

/// Each is a mean over questions. All but the calibration figures are over the answerable ones.
fn metrics(all: &[&Outcome]) -> Metrics {
    let (answerable, unanswerable): (Vec<&Outcome>, Vec<&Outcome>) = all
        .iter()
        .filter(|outcome| outcome.question.shows.is_none())
        .partition(|outcome| outcome.is_answerable());
    let mean_of = |measure: &dyn Fn(&Outcome) -> Option<f64>| {
        mean(answerable.iter().filter_map(|outcome| measure(outcome)))
    };
    let count =
        |test: &dyn Fn(&Outcome) -> bool| Some(all.iter().filter(|outcome| test(outcome)).count() as f64);
    let mut latencies: Vec<f64> = all.iter().map(|outcome| outcome.latency_ms).collect();
    latencies.sort_by(f64::total_cmp);
    let percentile =
        |share: usize| latencies.get((latencies.len() * share).div_ceil(100).saturating_sub(1)).copied();
    let all_forecasts = forecasts(all);
    let is_low_or_not_found = unanswerable
        .iter()
        .filter_map(|outcome| outcome.answer.as_ref())
        .map(|a| f64::from(!a.found || a.confidence < 0.5));
    let figures = [
        ("questions", count(&|_| true)),
        ("errors", count(&|outcome| outcome.error.is_some())),
        (
            "degraded",
            count(&|outcome| outcome.answer.as_ref().is_some_and(|a| a.degraded))
                .filter(|_| !all_forecasts.is_empty()),
        ),
        ("recall", mean_of(&|outcome| Some(outcome.recall()))),
        ("ndcg", mean_of(&|outcome| Some(outcome.ndcg()))),
        ("mrr", mean_of(&|outcome| Some(outcome.reciprocal_rank()))),
        ("file_first", mean_of(&|outcome| Some(f64::from(outcome.has_expected_file_within(1))))),
        ("file_in_five", mean_of(&|outcome| Some(f64::from(outcome.has_expected_file_within(5))))),
        ("definition_first", mean_of(&|outcome| Some(f64::from(outcome.definitions?.is_first)))),
        ("definition_recall", mean_of(&|outcome| Some(outcome.definitions?.recall))),
        ("cited_recall", mean_of(&Outcome::cited_recall)),
        ("cited_precision", mean_of(&Outcome::cited_precision)),
        ("keyword_coverage", mean_of(&|outcome| outcome.keyword_coverage)),
        (
            "meets_min_confidence",
            mean_of(&|outcome| {
                Some(f64::from(outcome.answer.as_ref()?.confidence >= outcome.question.min_confidence?))
            }),
        ),
        ("mean_confidence", mean_of(&|outcome| Some(outcome.answer.as_ref()?.confidence))),
        ("hit_rate", mean_of(&|outcome| outcome.answer.as_ref().map(|_| f64::from(outcome.is_hit())))),
        ("answerable_not_found", mean_of(&|outcome| Some(f64::from(!outcome.answer.as_ref()?.found)))),
        ("unanswerable_low", mean(is_low_or_not_found)),
        ("brier", calibration::brier(&all_forecasts)),
        ("ece", calibration::ece(&all_forecasts)),
        ("ece_answerable", calibration::ece(&forecasts(&answerable)).filter(|_| !unanswerable.is_empty())),
        ("auroc", calibration::auroc(&all_forecasts)),
        ("latency_median_ms", percentile(50)),
        ("latency_p95_ms", percentile(95)),
    ];
    figures
        .into_iter()
        .chain(keyed::figures(all))
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
}
