//! Lists the commits that explain some lines, or a topic.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Clock;
use inquest_pipeline::reply::Commit;
use inquest_pipeline::request::given;
use inquest_pipeline::types::Evidence;
use inquest_search::Query;
use serde::{Deserialize, Serialize};

use super::read::lines;
use super::request::Request;
use super::scope::Scope;
use crate::corpus::Corpus;
use crate::fault::Fault;
use crate::history::provenance;
use crate::origin::Origin;
use crate::question::check_question;
use crate::repository::Lines;

const COMMITS: usize = 5;
const MOST_COMMITS: usize = 50;
/// How many of a topic's best chunks are followed back.
const CHUNKS_OF_TOPIC: usize = 8;

/// Give `path`, `query` or both.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct History {
    #[serde(flatten)]
    pub scope: Scope,
    pub path: Option<String>,
    /// Counted from 1. Without them, the whole file.
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
    /// A topic. With a path, it decides which of the commits behind those lines come first.
    pub query: Option<String>,
    /// From 1 to 50; 5 if left out.
    pub limit: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Commits {
    /// The most relevant first.
    pub commits: Vec<Commit>,
    /// What could not be looked at, such as the part of the history that a shallow clone lacks.
    pub gaps: Vec<String>,
    pub warnings: Vec<String>,
}

impl Request for History {
    type Reply = Commits;
    const READS_HISTORY: bool = true;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn check(&self, _: Origin) -> Result<(), Fault> {
        let has_lines = self.start_line.or(self.end_line).is_some();
        match (given(&self.path), given(&self.query)) {
            (None, None) => return Err(Fault::invalid("give `path`, `query` or both")),
            (None, Some(_)) if has_lines => return Err(Fault::invalid("lines need a `path`")),
            (_, Some(topic)) => check_question(topic)?,
            (Some(_), None) => {}
        }
        if self.limit.is_some_and(|limit| !(1..=MOST_COMMITS).contains(&limit)) {
            return Err(Fault::invalid(format!("give a limit from 1 to {MOST_COMMITS}")));
        }
        Ok(())
    }

    fn answer(self, corpus: &Corpus, _: Origin, clock: &Arc<dyn Clock>) -> Result<Commits> {
        let topic = given(&self.query).unwrap_or_default().to_owned();
        let limit = self.limit.unwrap_or(COMMITS);
        let found = provenance(corpus, &topic, &self.lines_to_explain(corpus)?, limit, clock);
        let commits = found.commits.iter().map(Commit::from).collect();
        Ok(Commits { commits, gaps: found.gaps, warnings: corpus.notes() })
    }
}

impl History {
    fn lines_to_explain(self, corpus: &Corpus) -> Result<Vec<Evidence>> {
        let Some(path) = given(&self.path) else {
            let text = self.query.unwrap_or_default();
            return corpus.find_evidence(Query { text, limit: CHUNKS_OF_TOPIC, ..Query::default() });
        };
        let Lines { repo_name: repository, path, start_line, end_line, content, .. } =
            lines(corpus, path, self.start_line, self.end_line)?;
        Ok(vec![Evidence {
            repository,
            path,
            start_line,
            end_line,
            content: Some(content),
            ..Evidence::default()
        }])
    }
}
