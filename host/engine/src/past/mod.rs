//! What history answers and reviews both need: commits as agents see them, and the symbols that a change touched.

mod signature;
mod symbols;

pub(crate) use inquest_corpus::history::{BUDGET, Records};
pub(crate) use signature::end_of_call;
pub use symbols::How;
pub(crate) use symbols::{ChangedSymbol, Parser, Version, Versions, is_callable};
