//! Reads the weights that the tools in `bench/answers` write, and scores with them.
//!
//! A file of weights is text. Each line has the name of an input, a tab, and its weights with spaces between them.
//! The lines are sorted by name, after a first line that starts with `#` and says where the file came from.

mod features;
mod network;
mod table;

pub use features::Features;
pub use network::{Network, softmax};
pub use table::Table;

/// The chance that these log odds stand for.
pub fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
