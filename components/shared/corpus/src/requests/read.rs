//! Reads a file's lines from the index, so that what was left out or masked stays so.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Clock;

use super::request::Request;
use super::scope::Scope;
use crate::corpus::Corpus;
use crate::fault::Fault;
use crate::origin::Origin;
pub use crate::repository::Lines;
use crate::repository::Readable;

#[derive(serde::Deserialize)]
pub struct Read {
    #[serde(flatten)]
    pub scope: Scope,
    /// From the repository's root, or a whole path under it.
    pub path: String,
    /// Counted from 1. Without them, the file's first and last lines.
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
}

impl Request for Read {
    type Reply = Lines;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn answer(self, corpus: &Corpus, _: Origin, _: &Arc<dyn Clock>) -> Result<Lines> {
        lines(corpus, &self.path, self.start_line, self.end_line)
    }
}

/// From the one repository that has the file.
pub(crate) fn lines(corpus: &Corpus, path: &str, start: Option<u32>, end: Option<u32>) -> Result<Lines> {
    let holders: Vec<&dyn Readable> = corpus.repositories().filter(|opened| opened.has_file(path)).collect();
    let opened = match holders.as_slice() {
        // It says why it has no such file.
        [] => corpus.first(),
        [only] => *only,
        [first, second, ..] => {
            let names = format!("{} and {}", first.name(), second.name());
            return Err(
                Fault::invalid(format!("{names} both have `{path}`; name just one repository")).into()
            );
        }
    };
    opened.lines(path, start.unwrap_or(1), end.unwrap_or(u32::MAX))
}
