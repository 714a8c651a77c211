//! Fits the evidence term's weights, and measures them with each repository left out of its own fit.
//!
//! `fit [--write] REPORT...`, where each report is from `inquest eval --preset offline --unrelated …`.
//! It prints the source of the weights, or with `--write` puts it in its place.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use inquest_eval::{Outcome, Report};
use inquest_pipeline::confidence::{Inputs, Logistic, Model};

/// The pull of every weight towards 0, against the log-loss summed over the questions.
const SHRINKAGE: f64 = 0.03;
/// The reports are an even mix, but people mostly ask a repository about itself.
const ODDS_OF_ANSWERABLE: f64 = 1.5;
/// Whether the right file is cited is fitted on `score` and `margin` alone. The other inputs only add noise.
const CITED_INPUTS: usize = 2;
const SWEEPS: usize = 1_500;
const FITTED_FILE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../components/shared/pipeline/src/confidence/fitted.rs");
const FIGURES: [&str; 7] =
    ["ece_answerable", "ece", "auroc", "brier", "unanswerable_low", "answerable_not_found", "hit_rate"];

struct Case {
    outcome: Outcome,
    inputs: Inputs,
}

impl Case {
    fn new(mut outcome: Outcome) -> Result<Self> {
        let answer =
            outcome.answer.as_mut().context("the report is of a search; run it with --preset offline")?;
        let inputs = Inputs::NAMES.map(|name| answer.evidence_inputs.get(name).copied().unwrap_or(f64::NAN));
        ensure!(
            inputs.iter().all(|input| input.is_finite()),
            "the report lacks some of the inputs; run it again"
        );
        // Other weights might have let it through, and it would then have cited its best files.
        if !answer.found {
            answer.cited_files.clone_from(&outcome.ranked_files);
        }
        Ok(Self { outcome, inputs: Inputs::from_array(inputs) })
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
fn regress(rows: &[(&Inputs, bool)], used: usize) -> Logistic {
    let mut model = Logistic::default();
    for _ in 0..SWEEPS {
        model.intercept -= newton_step(&model, rows, |_| 1.0, model.intercept, 0.0);
        for place in 0..used {
            let mut weights = model.weights.to_array();
            weights[place] -=
                newton_step(&model, rows, |inputs| inputs.to_array()[place], weights[place], SHRINKAGE);
            model.weights = Inputs::from_array(weights);
        }
    }
    model
}

/// How much to take from the `weight` of one input.
fn newton_step(
    model: &Logistic,
    rows: &[(&Inputs, bool)],
    input_of: impl Fn(&Inputs) -> f64,
    weight: f64,
    shrinkage: f64,
) -> f64 {
    let mut slope = shrinkage * weight;
    let mut curvature = shrinkage + 1e-9;
    for (inputs, happened) in rows {
        let chance = model.chance(inputs);
        let input = input_of(inputs);
        slope += (chance - f64::from(*happened)) * input;
        curvature += chance * (1.0 - chance) * input * input;
    }
    (slope / curvature).clamp(-1.0, 1.0)
}

fn fit(cases: &[&Case]) -> Model {
    let answerable: Vec<_> = cases.iter().map(|case| (&case.inputs, case.outcome.is_answerable())).collect();
    let cited = cases
        .iter()
        .filter(|case| case.outcome.is_answerable())
        .map(|case| (&case.inputs, case.outcome.is_hit()));
    let mut answerable = regress(&answerable, Inputs::NAMES.len());
    answerable.intercept += ODDS_OF_ANSWERABLE.ln();
    Model { answerable, cited: regress(&cited.collect::<Vec<_>>(), CITED_INPUTS) }
}

/// The text of `fitted.rs`.
fn source_of(model: &Model) -> String {
    let mut source =
        "//! The weights of the evidence term. `fit --write` in `bench` writes this file.\n\n".to_owned();
    source += "use super::model::{Inputs, Logistic, Model};\n\npub const FITTED: Model = Model {\n";
    for (field, Logistic { intercept, weights }) in [("answerable", model.answerable), ("cited", model.cited)]
    {
        source += &format!("    {field}: Logistic {{\n        intercept: {intercept:.2},\n");
        source += "        weights: Inputs {\n";
        for (name, weight) in Inputs::NAMES.iter().zip(weights.to_array()) {
            source += &format!("            {name}: {weight:.2},\n");
        }
        source += "        },\n    },\n";
    }
    source + "};\n"
}

/// The name of a report's question set, and its cases.
fn read_report(path: &str) -> Result<(String, Vec<Case>)> {
    let report: Report = serde_json::from_slice(&std::fs::read(path).with_context(|| path.to_owned())?)?;
    Ok((report.question_set, report.outcomes.into_iter().map(Case::new).collect::<Result<_>>()?))
}

/// A model that has seen no question about this repository, and none that was asked of it.
fn fit_without(repository: Option<&String>, cases: &[&Case]) -> Model {
    let is_other =
        |case: &&Case| case.asked_of() != repository && case.outcome.question.repo.as_ref() != repository;
    fit(&cases.iter().copied().filter(is_other).collect::<Vec<_>>())
}

fn main() -> Result<()> {
    let (flags, paths): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word == "--write");
    ensure!(!paths.is_empty(), "usage: fit [--write] REPORT...");
    let sets = paths.iter().map(|path| read_report(path)).collect::<Result<Vec<_>>>()?;
    let all_cases: Vec<&Case> = sets.iter().flat_map(|(_, cases)| cases).collect();
    let repositories = BTreeSet::from_iter(all_cases.iter().map(|case| case.asked_of()));
    let models =
        BTreeMap::from_iter(repositories.into_iter().map(|name| (name, fit_without(name, &all_cases))));
    for (name, cases) in &sets {
        println!("{name}, each repository left out of its own fit:");
        let held_out = cases.iter().map(|case| case.under(&models[&case.asked_of()])).collect();
        let figures = Report::new(String::new(), String::new(), String::new(), held_out).metrics;
        for name in FIGURES {
            println!(
                "  {name:<22}{:.3}",
                figures.get(name).context("the report has no unanswerable questions")?
            );
        }
    }
    let source = source_of(&fit(&all_cases));
    if flags.is_empty() {
        println!("Fitted on all:\n\n{source}");
        return Ok(());
    }
    std::fs::write(FITTED_FILE, source).with_context(|| format!("cannot write {FITTED_FILE}"))
}

#[test]
fn the_weights_in_use_are_written_as_they_stand_in_their_file() {
    assert_eq!(
        source_of(&inquest_pipeline::confidence::FITTED),
        std::fs::read_to_string(FITTED_FILE).unwrap()
    );
}
