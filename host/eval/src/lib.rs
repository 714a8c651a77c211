//! Scores search results and answers against a question set. It runs nothing itself.

pub mod calibration;
mod outcome;
mod pairing;
mod questions;
mod report;

pub use outcome::{Answer, Outcome};
pub use pairing::unrelated_repositories;
pub use questions::{Fault, Question, parse_questions};
pub use report::{Change, Metrics, Report};

/// `None` if there are no values.
fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
