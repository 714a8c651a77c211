//! Colours source text and lays out diagrams, so that the web page needs no library of its own.

mod colours;
mod diagram;

pub use colours::{Coloured, Snippet, colour, grammar_licences};
pub use diagram::{Diagram, Layout};
