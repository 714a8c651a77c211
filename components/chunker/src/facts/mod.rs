//! Reads a syntax tree into the facts of `wit/mapping.wit`, as a file in `rules/` directs.
//!
//! Tree-sitter's own queries are not used: compiling them for a large grammar takes longer than indexing
//! a small repository. `rules/README.md` describes what is used instead.

mod labels;
mod names;
mod path;
mod reader;
mod rules;
mod tokens;
mod tree;
mod writer;

pub use reader::read;
pub use rules::Rules;
