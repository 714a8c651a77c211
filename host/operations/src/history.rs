//! Lists the commits that explain some lines, or a topic.

use anyhow::Result;
use inquest_engine::{Corpus, Fault, Lines, Query, check_question, provenance};
use inquest_pipeline::reply::Commit;
use inquest_pipeline::request::given;
use inquest_pipeline::types::Evidence;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::context::{Context, Operation, Permission};
use crate::read::lines;
use crate::scope::Scope;

const COMMITS: usize = 5;
const MOST_COMMITS: usize = 50;
/// How many of a topic's best chunks are followed back.
const CHUNKS_OF_TOPIC: usize = 8;

/// Give `path`, `query` or both.
#[derive(Default, Deserialize, ToSchema)]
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

#[derive(Serialize, ToSchema)]
pub struct Commits {
    /// The most relevant first.
    pub commits: Vec<Commit>,
    /// What could not be looked at, such as the part of the history that a shallow clone lacks.
    pub gaps: Vec<String>,
    pub warnings: Vec<String>,
}

impl Operation for History {
    type Output = Commits;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Commits> {
        self.check()?;
        let topic = given(&self.query).unwrap_or_default().to_owned();
        let limit = self.limit.unwrap_or(COMMITS);
        let repositories = self.scope.open(context).await?;
        let corpus = Corpus::new(repositories, context.question_slot().await?);
        let evidence = corpus.read(move |corpus| self.lines_to_explain(corpus)).await?;
        let found = provenance(corpus.clone(), topic, evidence, limit).await?;
        let commits = found.commits.iter().map(Commit::from).collect();
        Ok(Commits { commits, gaps: found.gaps, warnings: corpus.notes() })
    }
}

impl History {
    fn check(&self) -> Result<(), Fault> {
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
