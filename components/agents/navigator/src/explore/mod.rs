//! Lets the model look things up, starting from the evidence that was gathered without it.

mod first;
mod history;
mod keep;
mod look_up;
mod place;
mod source;
mod tools;
mod turns;

pub use turns::{for_what_is_missing, from_first_evidence};
