//! The figures of keyed questions.

use crate::calibration::Forecast;
use crate::statistics::mean;
use crate::{Answer, Outcome};

const HIGH: f64 = 0.75;

/// The answer to each keyed question. One that ended in an error is not answered.
fn answers<'a>(all: &[&'a Outcome]) -> Vec<(&'a Answer, bool)> {
    let keyed = all.iter().filter(|outcome| outcome.question.shows.is_some());
    keyed.filter_map(|outcome| outcome.answer.as_ref()).map(|it| (it, it.is_answered == Some(true))).collect()
}

/// Confidence is a forecast only where an answer is offered.
pub(crate) fn forecasts(all: &[&Outcome]) -> Vec<Forecast> {
    answers(all)
        .into_iter()
        .filter(|(it, _)| it.found)
        .map(|(it, is_answered)| (it.confidence, is_answered))
        .collect()
}

pub(crate) fn figures(all: &[&Outcome]) -> [(&'static str, Option<f64>); 4] {
    let answers = answers(all);
    let is_high = |it: &Answer| it.found && it.confidence >= HIGH;
    let absent = all.iter().filter(|outcome| outcome.question.shows.as_ref().is_some_and(Vec::is_empty));
    [
        ("answered", mean(answers.iter().map(|(_, is_answered)| f64::from(*is_answered)))),
        ("high", mean(answers.iter().map(|(it, _)| f64::from(is_high(it))))),
        (
            "answered_when_high",
            mean(
                answers.iter().filter(|(it, _)| is_high(it)).map(|(_, is_answered)| f64::from(*is_answered)),
            ),
        ),
        (
            "absent_not_found",
            mean(
                absent.filter_map(|outcome| {
                    Some(f64::from(outcome.answer.as_ref()?.is_answered == Some(true)))
                }),
            ),
        ),
    ]
}
