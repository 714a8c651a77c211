//! What a search is asked, and what it returns.

use crate::Chunk;

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Plain text: no character has a special meaning.
    pub text: String,
    pub limit: usize,
    /// Keeps files under one of these folders or matching one of these globs. Empty keeps all.
    pub paths: Vec<String>,
    /// Keeps files in one of these languages, given by name or extension. Empty keeps all.
    pub languages: Vec<String>,
    pub per_file: Option<usize>,
    /// The keys of the chunks whose vectors are nearest the question's, with their cosines.
    pub similar: Vec<(u64, f32)>,
    /// The share of chunks that have a vector so far.
    pub vector_coverage: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub chunk: Chunk,
    /// From 0 to 1, and comparable between questions.
    pub score: f64,
    /// Why it ranks where it does, the weightiest first. Hits are in the order of their sums.
    pub signals: Vec<Signal>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Signal {
    pub name: &'static str,
    /// The points that it adds or takes away.
    pub value: f64,
    pub detail: String,
}
