//! Confidence: the sum of a few recorded terms, held between 0 and 1.

mod evidence;
mod inputs;
mod investigation;
mod terms;

pub(crate) use evidence::Strength;
pub use evidence::{NOT_FOUND_BELOW, of_answerable};
pub(crate) use inputs::measure;
pub use inputs::{Inputs, MEASURED_BY_HOST};
pub(crate) use investigation::Investigation;
pub(crate) use terms::{Doubts, classic, lowered};
pub use terms::{Term, label, total};
