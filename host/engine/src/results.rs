//! A search's hits, as every front end's JSON has them.

use inquest_index::{Chunk, Hit};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Found;

#[derive(Serialize, ToSchema)]
pub struct SearchResult {
    file_path: String,
    chunk_name: String,
    start_line: u32,
    end_line: u32,
    /// From 0 to 1.
    score: f64,
    content: String,
    chunk_type: String,
    language: String,
    repo_name: String,
    /// Why it ranks where it does: each has a `name`, a `value` and a `detail`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Object>>)]
    signals: Option<Vec<inquest_index::Signal>>,
}

impl Found {
    pub fn into_result(self, explain: bool) -> SearchResult {
        let Hit { chunk, score, signals } = self.hit;
        let Chunk { path, name, start_line, end_line, content, kind, language, .. } = chunk;
        SearchResult {
            file_path: path,
            chunk_name: name,
            start_line,
            end_line,
            score,
            content,
            chunk_type: kind,
            language,
            repo_name: self.repository,
            signals: explain.then_some(signals),
        }
    }
}
