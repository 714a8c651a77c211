//! The two logistic models behind the evidence term. `docs/confidence.md` says how they are fitted.

/// Below this chance that the question is answerable, the reply is "not found here".
const NOT_FOUND_BELOW: f64 = 0.1;
/// Search scores this much when the question names a symbol, a file, a line or a message that is here.
const POINTED_AT: f64 = 0.9;

/// A number for each input of the models: its measured value, or its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inputs {
    /// The host's own search score for the best of the first three cited files.
    pub score: f64,
    /// How far that is ahead of the best file that is not among them, from -1 to 1.
    pub margin: f64,
    /// The share of the question's words, by weight, that one of their cited chunks has.
    pub coverage: f64,
    /// The same, for a chunk's path and name alone.
    pub named: f64,
    /// The share of the words that are in the paths of the best files.
    pub in_paths: f64,
    /// How widely the repository uses the words.
    pub familiar: f64,
    /// Whether the question names something that is nowhere, times how weak `score` is.
    pub absent_name: f64,
    /// The logarithm of the number of words.
    pub length: f64,
}

impl Inputs {
    /// In the order of [`Inputs::to_array`].
    pub const NAMES: [&str; 8] =
        ["score", "margin", "coverage", "named", "in_paths", "familiar", "absent_name", "length"];

    pub fn to_array(self) -> [f64; Self::NAMES.len()] {
        let Self { score, margin, coverage, named, in_paths, familiar, absent_name, length } = self;
        [score, margin, coverage, named, in_paths, familiar, absent_name, length]
    }

    pub fn from_array(values: [f64; Self::NAMES.len()]) -> Self {
        let [score, margin, coverage, named, in_paths, familiar, absent_name, length] = values;
        Self { score, margin, coverage, named, in_paths, familiar, absent_name, length }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Logistic {
    pub intercept: f64,
    pub weights: Inputs,
}

impl Logistic {
    pub fn chance(&self, inputs: &Inputs) -> f64 {
        let pairs = self.weights.to_array().into_iter().zip(inputs.to_array());
        let log_odds = self.intercept + pairs.map(|(weight, input)| weight * input).sum::<f64>();
        1.0 / (1.0 + (-log_odds).exp())
    }
}

pub struct Model {
    /// That this repository can answer the question at all.
    pub answerable: Logistic,
    /// That, if so, the right file has been cited.
    pub cited: Logistic,
}

impl Model {
    /// The value of the evidence term: to two places, as it is shown, and never a certainty.
    pub fn chance(&self, inputs: &Inputs) -> f64 {
        (self.chance_answerable(inputs) * self.cited.chance(inputs) * 100.0).round().min(99.0) / 100.0
    }

    /// False means "not found here".
    pub fn finds(&self, inputs: &Inputs) -> bool {
        self.chance_answerable(inputs) >= NOT_FOUND_BELOW
    }

    /// A question that points at something here is answerable, even if its other words are foreign to
    /// the repository, as most of a stack trace's are.
    fn chance_answerable(&self, inputs: &Inputs) -> f64 {
        let chance = self.answerable.chance(inputs);
        if inputs.score >= POINTED_AT { chance.max(inputs.score) } else { chance }
    }
}
