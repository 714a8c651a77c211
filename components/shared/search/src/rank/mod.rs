//! Ranks chunks, which are definitions where the language has them, and files by their chunks.
//!
//! `matches` scores everything that has a word of the question, and `shortlist` takes the best of that as
//! candidates. Each step that `gather` calls sets some of their features, which `model` lists and weighs.
//! `search` puts them in order, and `strength` gives the scores.

mod candidates;
mod close_reading;
mod features;
mod file_names;
mod filter;
mod fitted;
mod gather;
mod links;
mod matches;
mod meaning;
mod mending;
mod model;
mod named_symbols;
mod nature;
mod places;
mod query;
mod quotations;
mod requests;
mod search;
mod shortlist;
mod spelling;
mod strength;
mod survey;
pub mod tuning;
mod wording;

pub use query::{Hit, Query, Signal};
