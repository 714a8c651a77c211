//! Fits the evidence term's weights, and measures them with each repository left out of its own fit.
//!
//! `fit REPORT...`, where each report is from `inquest eval --preset offline --unrelated …`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use inquest_eval::{Outcome, Report};
use inquest_pipeline::confidence::evidence::{INPUTS, Inputs, Model, Weights, logistic};

/// The pull of every weight towards 0, against the log-loss summed over the questions.
const SHRINKAGE: f64 = 0.03;
/// The reports are an even mix, but people mostly ask a repository about itself.
const ODDS_OF_ANSWERABLE: f64 = 1.5;
/// Whether the right file is cited is fitted on `score` and `margin` alone. The other inputs only add noise.
const CITED_INPUTS: usize = 2;
const SWEEPS: usize = 1_500;

struct Case {
    outcome: Outcome,
    inputs: Inputs,
}

impl Case {
    fn new(mut outcome: Outcome) -> Result<Self> {
        let answer =
            outcome.answer.as_mut().context("the report is of a search; run it with --preset offline")?;
        let inputs = INPUTS.map(|name| answer.evidence_inputs.get(name).copied().unwrap_or(f64::NAN));
        ensure!(
            inputs.iter().all(|input| input.is_finite()),
            "the report lacks some of the inputs; run it again"
        );
        // Other weights might have let it through, and it would then have cited its best files.
        if !answer.found {
            answer.cited_files.clone_from(&outcome.ranked_files);
        }
        Ok(Self { outcome, inputs })
    }

    fn asked_of(&self) -> Option<&String> {
        self.outcome.asked_of.as_ref().or(self.outcome.question.repo.as_ref())
    }

    /// Its outcome as it would have been with these weights.
    fn under(&self, model: &Model) -> Outcome {
        let mut outcome = self.outcome.clone();
        if let Some(answer) = &mut outcome.answer {
            let has_evidence = !answer.cited_files.is_empty();
            answer.confidence = if has_evidence { model.chance(&self.inputs) } else { 0.0 };
            answer.found = has_evidence && model.finds(&self.inputs);
            answer.cited_files.retain(|_| answer.found);
        }
        outcome
    }
}

/// Ridge logistic regression, by Newton steps on one weight at a time, over the first `used` inputs.
fn regress(rows: &[(&Inputs, bool)], used: usize) -> Weights {
    let mut weights = Weights::default();
    for place in (0..SWEEPS).flat_map(|_| 0..=used) {
        let pull = if place == 0 { 0.0 } else { SHRINKAGE };
        let (mut slope, mut curvature) = (pull * weights[place], pull + 1e-9);
        for (inputs, happened) in rows {
            let (chance, input) =
                (logistic(&weights, inputs), place.checked_sub(1).map_or(1.0, |at| inputs[at]));
            slope += (chance - f64::from(*happened)) * input;
            curvature += chance * (1.0 - chance) * input * input;
        }
        weights[place] -= (slope / curvature).clamp(-1.0, 1.0);
    }
    weights
}

fn fit(cases: &[&Case]) -> Model {
    let answerable: Vec<_> = cases.iter().map(|case| (&case.inputs, case.outcome.is_answerable())).collect();
    let cited = cases
        .iter()
        .filter(|case| case.outcome.is_answerable())
        .map(|case| (&case.inputs, case.outcome.is_hit()));
    let mut answerable = regress(&answerable, INPUTS.len());
    answerable[0] += ODDS_OF_ANSWERABLE.ln();
    Model { answerable, cited: regress(&cited.collect::<Vec<_>>(), CITED_INPUTS) }
}

fn main() -> Result<()> {
    let mut sets = Vec::new();
    for path in std::env::args().skip(1) {
        let report: Report = serde_json::from_slice(&std::fs::read(&path).context(path)?)?;
        sets.push((
            report.question_set,
            report.outcomes.into_iter().map(Case::new).collect::<Result<Vec<_>>>()?,
        ));
    }
    ensure!(!sets.is_empty(), "usage: fit REPORT...");
    let cases = || sets.iter().flat_map(|(_, cases)| cases);
    let without = |left_out| {
        let unseen =
            |case: &&Case| case.asked_of() != left_out && case.outcome.question.repo.as_ref() != left_out;
        (left_out, fit(&cases().filter(unseen).collect::<Vec<_>>()))
    };
    let models: BTreeMap<_, _> =
        BTreeSet::from_iter(cases().map(Case::asked_of)).into_iter().map(without).collect();
    for (name, cases) in &sets {
        println!("{name}, each repository left out of its own fit:");
        let held_out = cases.iter().map(|case| case.under(&models[&case.asked_of()])).collect();
        let figures = Report::new(String::new(), String::new(), String::new(), held_out).metrics;
        for name in [
            "ece_answerable",
            "ece",
            "auroc",
            "brier",
            "unanswerable_low",
            "answerable_not_found",
            "hit_rate",
        ] {
            println!(
                "  {name:<22}{:.3}",
                figures.get(name).context("the report has no unanswerable questions")?
            );
        }
    }
    let Model { answerable, cited } = fit(&cases().collect::<Vec<_>>());
    println!(
        "Fitted on all (an intercept, then {}):\n  answerable: {answerable:.2?}\n  cited: {cited:.2?}",
        INPUTS.join(", ")
    );
    Ok(())
}
