//! Colours source text, so that the web page needs no library of its own.

mod colours;

pub use colours::{Coloured, Snippet, colour, grammar_licences};
