//! Confidence: the sum of a few recorded terms, held between 0 and 1.

mod evidence;
mod fitted;
mod model;
mod terms;

pub(crate) use evidence::Strength;
pub use fitted::FITTED;
pub use model::{Inputs, Logistic, Model};
pub(crate) use terms::{Doubts, classic, lowered};
pub use terms::{Term, label, total};
