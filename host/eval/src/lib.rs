//! Scores search results and answers against a question set. It runs nothing itself.

pub mod calibration;
mod definitions;
mod keyed;
pub mod keys;
mod outcome;
mod pairing;
mod questions;
mod report;
mod statistics;

pub use definitions::{DefinitionScores, Span};
pub use outcome::{Answer, Outcome};
pub use pairing::unrelated_repositories;
pub use questions::{Fault, Question, parse_questions};
pub use report::{Change, Metrics, Report};
