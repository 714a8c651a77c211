//! Splits identifiers and prose into the terms that search and the agents compare.

pub use inquest_question::impact_subject;
pub use inquest_words::*;
