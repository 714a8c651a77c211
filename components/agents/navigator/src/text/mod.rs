//! Reads evidence line by line, in any language, by what the lines look like.

mod lines;
mod passage;
pub mod shape;

pub use lines::{Line, Text};
