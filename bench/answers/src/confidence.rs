//! Fits the models of confidence: that the repository has an answer, and that the reply shows it.

use anyhow::Result;
use inquest_eval::calibration;
use inquest_fitted::chance;
use inquest_navigator::judge::Fitted;
use inquest_pipeline::confidence::{self, MEASURED_BY_HOST, NOT_FOUND_BELOW, of_answerable};

use crate::answering::{Answered, answer};
use crate::files::{weights_text, write};
use crate::learning::{Example, Inputs, Model, Names, Settings};
use crate::questions::Question;
use crate::server::Server;

const FOLDS: u64 = 4;
const SETTINGS: Settings = Settings { units: 0, epochs: 150, rate: 0.03, decay: 0.0007, variant_decay: 0.01 };
/// How much more a question with no answer counts: a wrong "not found" does less harm than a wrong answer.
const ABSENT_WEIGHT: f32 = 5.0;

struct Labelled {
    inputs: [Inputs; 1],
    is_true: bool,
    weight: f32,
    fold: u64,
}

impl Example for Labelled {
    fn candidates(&self) -> &[Inputs] {
        &self.inputs
    }

    fn slopes(&self, scores: &[f32]) -> Vec<f32> {
        vec![self.weight * (chance(scores[0]) - f32::from(self.is_true))]
    }
}

/// From an answer's kind and its inputs, the variant of a model and what that sees.
type Seen = for<'a> fn(&'a str, &'a confidence::Inputs) -> (&'a str, Vec<(&'a str, f32)>);

fn everything<'a>(kind: &'a str, inputs: &'a confidence::Inputs) -> (&'a str, Vec<(&'a str, f32)>) {
    (kind, inputs.iter().map(|(name, value)| (name.as_str(), *value as f32)).collect())
}

fn measured_by_host<'a>(kind: &'a str, inputs: &'a confidence::Inputs) -> (&'a str, Vec<(&'a str, f32)>) {
    let (_, all) = everything(kind, inputs);
    ("", all.into_iter().filter(|(name, _)| MEASURED_BY_HOST.contains(name)).collect())
}

pub fn fit(server: &Server, questions: &[Question]) -> Result<()> {
    let answers = questions
        .iter()
        .map(|question| answer(server, question, &Fitted, &Fitted))
        .collect::<Result<Vec<_>>>()?;
    let all = Vec::from_iter(questions.iter().zip(&answers));
    let has_answer = |question: &Question| !question.keys().shows.is_empty();

    let answerable = fit_one("answerable", &all, of_answerable, |question, _| {
        (has_answer(question), if has_answer(question) { 1.0 } else { ABSENT_WEIGHT })
    })?;
    let found = Vec::from_iter(
        all.iter().zip(&answerable).filter(|(_, chance)| **chance >= NOT_FOUND_BELOW).map(|(it, _)| *it),
    );
    let count = |of: &[(&Question, &Answered)], wanted| {
        of.iter().filter(|(question, _)| has_answer(question) == wanted).count()
    };
    for (title, wanted) in [("with no answer", false), ("with an answer", true)] {
        println!(
            "not found, of those {title}: {:.3}",
            1.0 - count(&found, wanted) as f32 / count(&all, wanted) as f32
        );
    }

    let is_answered =
        |question: &Question, answered: &Answered| (has_answer(question) && answered.shows_answer, 1.0);
    let chances = fit_one("answered", &found, everything, is_answered)?;
    let forecasts = Vec::from_iter(
        found
            .iter()
            .zip(chances)
            .map(|((question, it), chance)| (f64::from(chance), is_answered(question, it).0)),
    );
    let high = Vec::from_iter(forecasts.iter().filter(|(chance, _)| *chance >= 0.745));
    println!(
        "answered {:.3}, high {:.3}, answered when high {:.3}, calibration error {:.3}",
        (forecasts.iter().filter(|it| it.1).count() + count(&all, false) - count(&found, false)) as f32
            / all.len() as f32,
        high.len() as f32 / all.len() as f32,
        high.iter().filter(|it| it.1).count() as f32 / high.len() as f32,
        calibration::ece(&forecasts).unwrap_or_default()
    );
    fit_one("answered-unreported", &all, measured_by_host, is_answered).map(drop)
}

/// Writes a model, and returns the chance of each answer by a fit that left its repository out.
fn fit_one(
    name: &str,
    all: &[(&Question, &Answered)],
    seen: Seen,
    label: impl Fn(&Question, &Answered) -> (bool, f32),
) -> Result<Vec<f32>> {
    let mut names = Names::default();
    let mut examples = Vec::new();
    for (question, answered) in all {
        let (variant, inputs) = seen(&answered.reply.kind, &answered.reply.confidence_terms[0].inputs);
        let (is_true, weight) = label(question, answered);
        examples.push(Labelled {
            inputs: [names.inputs(inputs, variant)],
            is_true,
            weight,
            fold: question.fold(FOLDS),
        });
    }
    let without =
        |fold| Model::train(&names, &Vec::from_iter(examples.iter().filter(|it| it.fold != fold)), SETTINGS);
    write(
        &format!("components/shared/pipeline/fitted/{name}.txt"),
        &weights_text("confidence", &without(FOLDS).rows(&names)),
    )?;
    let models = Vec::from_iter((0..FOLDS).map(without));
    Ok(examples.iter().map(|it| chance(models[it.fold as usize].score(&it.inputs[0]))).collect())
}
