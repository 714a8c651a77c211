//! Scores the things among which the navigator chooses.

use inquest_fitted::{Features, Network};

/// A choice that has a model of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// Which line holds the answer.
    Lines,
    /// Which group of lines is the list that was asked for.
    Groups,
    /// Which functions are the steps of a flow.
    Steps,
    /// Which lines of those functions show the flow.
    StepLines,
}

/// What a reader would be shown for a candidate.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub text: String,
}

pub trait Judge {
    /// A score for each candidate. `variant` is the kind of question. `shown` is for a judge that is learning.
    fn score(
        &self,
        choice: Choice,
        variant: &str,
        candidates: &[Features],
        shown: &dyn Fn(usize) -> Vec<Excerpt>,
    ) -> Vec<f32>;
}

/// Scores with the weights in `fitted/`.
pub struct Fitted;

impl Judge for Fitted {
    fn score(
        &self,
        choice: Choice,
        variant: &str,
        candidates: &[Features],
        _: &dyn Fn(usize) -> Vec<Excerpt>,
    ) -> Vec<f32> {
        let weights = match choice {
            Choice::Lines => include_str!("../fitted/lines.txt"),
            Choice::Groups => include_str!("../fitted/groups.txt"),
            Choice::Steps => include_str!("../fitted/steps.txt"),
            Choice::StepLines => include_str!("../fitted/step-lines.txt"),
        };
        let network = Network::read(weights, variant);
        candidates.iter().map(|features| network.score(features)).collect()
    }
}
