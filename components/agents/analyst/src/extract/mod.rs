//! Picks quotes by rule, for an answer that no model writes.

mod analysis;
mod quotes;
mod rationale;
mod relations;
mod source;

pub use analysis::analyse;
