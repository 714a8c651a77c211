//! Answers with a model that has room to explore.

mod answers;
mod look_ups;
mod replays;
pub mod script;
