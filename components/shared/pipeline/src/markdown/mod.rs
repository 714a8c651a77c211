//! Reads the Markdown of an answer, for the check of its markers and names, the terminal and the page alike.

mod brackets;
mod events;
mod tree;

pub(crate) use brackets::{Run, is_index, runs};
pub(crate) use events::{code_blocks, stretches_of_prose};
pub use tree::{Document, Documents, Node, Tag, Texts, parse, without_marks};
