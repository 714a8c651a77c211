//! Finds the few passages that most likely hold the answer, among the lines of the chunks that match best.

mod chunks;
mod features;
mod ranking;

pub use ranking::{Passage, Ranking};
