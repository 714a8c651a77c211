//! What following the lines of a span finds.

use serde::{Deserialize, Serialize};

/// What one commit did to a span.
#[derive(Clone, Serialize, Deserialize)]
pub struct Revision {
    pub hash: String,
    /// How many lines the commit added to the span's file and removed from it.
    pub edited: usize,
    pub line_changes: Vec<LineChange>,
}

/// What a commit did to one line of a span.
#[derive(Clone, Serialize, Deserialize)]
pub struct LineChange {
    pub line: usize,
    /// From 0 to 1: how much of the line is this commit's work.
    pub share: f32,
    /// The words that it brought in, or deleted.
    pub words: String,
    pub act: Act,
    /// The line as the commit left it, without its indentation.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Act {
    Wrote,
    Reworded,
    DeletedAbove,
}
