//! Reads a file's lines from the index, so that what was left out or masked stays so.

use anyhow::Result;
pub use inquest_engine::Lines;
use inquest_engine::{Corpus, Fault, OpenRepository};

use crate::context::{Context, Operation, Permission};
use crate::scope::Scope;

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

impl Operation for Read {
    type Output = Lines;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Lines> {
        let repositories = self.scope.open(context).await?;
        let corpus = Corpus::new(repositories, context.lookup_slot().await?);
        corpus.read(move |corpus| lines(corpus, &self.path, self.start_line, self.end_line)).await
    }
}

/// From the one repository that has the file.
pub(crate) fn lines(corpus: &Corpus, path: &str, start: Option<u32>, end: Option<u32>) -> Result<Lines> {
    let holders: Vec<&OpenRepository> =
        corpus.repositories().iter().filter(|opened| opened.has_file(path)).collect();
    let opened = match holders.as_slice() {
        // It says why it has no such file.
        [] => &corpus.repositories()[0],
        [only] => only,
        [first, second, ..] => {
            let names = format!("{} and {}", first.name(), second.name());
            return Err(
                Fault::invalid(format!("{names} both have `{path}`; name just one repository")).into()
            );
        }
    };
    opened.lines(path, start.unwrap_or(1), end.unwrap_or(u32::MAX))
}
