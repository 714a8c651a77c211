//! The evidence term: the chance that a file which answers the question is among the first three cited.
//!
//! It is the product of two logistic models: that this repository can answer the question at all,
//! and that, if so, the right file has been cited. `docs/confidence.md` says how they are fitted.

use inquest_question::Reading;

use super::Term;
use crate::Survey;
use crate::types::{Evidence, Keyword};

/// The measurements that the models take, in the order of their weights.
pub const INPUTS: [&str; 8] =
    ["score", "margin", "coverage", "named", "in_paths", "familiar", "absent_name", "length"];

pub type Inputs = [f64; INPUTS.len()];

/// An intercept, then a weight for each input.
pub type Weights = [f64; INPUTS.len() + 1];

pub struct Model {
    pub answerable: Weights,
    pub cited: Weights,
}

const FITTED: Model = Model {
    answerable: [-10.48, 3.34, 5.01, 0.99, 2.03, 4.66, 7.01, -5.03, 1.07],
    cited: [-1.32, 1.63, 6.61, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
};

/// Below this chance that the question is answerable, the reply is "not found here".
const NOT_FOUND_BELOW: f64 = 0.1;
/// Search scores this much when the question names a symbol, a file, a line or a message that is here.
const POINTED_AT: f64 = 0.9;

impl Model {
    /// What is pointed at is here, however foreign the rest of a stack trace or however rare a symbol.
    fn answerable(&self, inputs: &Inputs) -> f64 {
        let [score, ..] = *inputs;
        logistic(&self.answerable, inputs).max(if score >= POINTED_AT { score } else { 0.0 })
    }

    /// To two places, as it is shown, and never a certainty.
    pub fn chance(&self, inputs: &Inputs) -> f64 {
        (self.answerable(inputs) * logistic(&self.cited, inputs) * 100.0).round().min(99.0) / 100.0
    }

    pub fn finds(&self, inputs: &Inputs) -> bool {
        self.answerable(inputs) >= NOT_FOUND_BELOW
    }
}

pub fn logistic(weights: &Weights, inputs: &Inputs) -> f64 {
    let sum = weights[0] + weights[1..].iter().zip(inputs).map(|(weight, input)| weight * input).sum::<f64>();
    1.0 / (1.0 + (-sum).exp())
}

/// How well the evidence fits the question.
pub(crate) struct Strength {
    inputs: Inputs,
    has_evidence: bool,
}

impl Strength {
    /// Measures the first three files of `cited`.
    pub fn measure(question: &Reading, survey: &Survey, cited: &[&Evidence]) -> Self {
        let mut files = Vec::new();
        crate::case::append_new(&mut files, cited.iter().map(|e| (&e.repository, &e.path)));
        files.truncate(3);
        let best_score = |among_cited: bool| {
            let ranked =
                survey.ranking.iter().filter(|r| files.contains(&(&r.repository, &r.path)) == among_cited);
            ranked.map(|file| file.score).fold(0.0, f64::max)
        };
        let (score, rival) = (best_score(true), best_score(false));

        let whole: f64 = survey.keywords.iter().map(|keyword| keyword.weight).sum();
        let share = |part: f64| if whole > 0.0 { part / whole } else { 0.0 };
        // The most of the question that one piece of that evidence has in this part of it.
        let best_share = |part: fn(&Evidence) -> String| {
            let shares = cited.iter().filter(|e| files.contains(&(&e.repository, &e.path))).map(|e| {
                let terms = inquest_words::terms(&part(e));
                share(survey.keywords.iter().filter(|k| terms.contains(&k.term)).map(|k| k.weight).sum())
            });
            shares.fold(0.0, f64::max)
        };
        let count = survey.keywords.len().max(1) as f64;
        let mean =
            |measure: &dyn Fn(&Keyword) -> f64| survey.keywords.iter().map(measure).sum::<f64>() / count;
        let paths: Vec<&str> = survey.ranking.iter().map(|file| file.path.as_str()).collect();
        let path_terms = inquest_words::terms(&paths.join(" "));
        let inputs = [
            score,
            if score > 0.0 { (1.0 - rival / score).max(-1.0) } else { -1.0 },
            best_share(|e| format!("{} {} {}", e.path, e.name, e.content.as_deref().unwrap_or_default())),
            best_share(|e| format!("{} {}", e.path, e.name)),
            mean(&|keyword| f64::from(path_terms.contains(&keyword.term))),
            mean(&|keyword| f64::from(keyword.files).ln_1p() / (survey.files.max(1) as f64).ln_1p()),
            f64::from(
                survey.keywords.iter().any(|keyword| keyword.files == 0 && question.is_name(&keyword.text)),
            ) * (1.0 - score),
            count.ln(),
        ];
        Self {
            inputs: inputs.map(|input| (input * 1e4).round() / 1e4 + 0.0),
            has_evidence: !files.is_empty(),
        }
    }

    pub fn is_enough(&self) -> bool {
        self.has_evidence && FITTED.finds(&self.inputs)
    }

    pub fn term(&self) -> Term {
        let [score, _, coverage, ..] = self.inputs;
        let (value, detail) = if self.has_evidence {
            let detail = format!(
                "the best match scores {score:.2} and covers {:.0}% of the question",
                coverage * 100.0
            );
            (FITTED.chance(&self.inputs), detail)
        } else {
            (0.0, "nothing matched".to_owned())
        };
        let inputs = INPUTS.iter().map(|name| (*name).to_owned()).zip(self.inputs).collect();
        Term { inputs, ..Term::new("evidence", value, detail) }
    }
}
