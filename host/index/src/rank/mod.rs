//! Ranks files by a small linear model, and the chunks within each file by how well they match.
//!
//! `gather` collects the candidate files. Each step that it calls sets some of their features, which `model`
//! lists and weighs. `search` puts their chunks in order, and `strength` gives the scores.

mod candidates;
mod filter;
mod gather;
mod links;
mod matches;
mod meaning;
mod model;
mod named_symbols;
mod places;
mod query;
mod quotations;
mod search;
mod strength;
mod survey;
pub mod tuning;
mod wording;

pub use query::{Hit, Query, Signal};
