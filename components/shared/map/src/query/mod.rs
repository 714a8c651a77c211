//! The questions that the map answers.

mod implementers;
mod link;
mod map;
mod reach;
mod sites;
mod target;

pub use map::Map;
pub use target::{Candidates, Target};
