//! Serves one question's agents from the graphs of that question's repositories, and of no others.

use std::sync::Arc;

use anyhow::{Context, Result};
use inquest_graph::{Call, Definition, Direction, Error, Graph, Root, Scope};
use inquest_index::Secrets;
use inquest_pipeline::capability::{Towards, Walk};
use inquest_pipeline::types::Relations;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::locate::{Located, locate};
use super::reply::present;
use crate::corpus::Corpus;
use crate::repositories::OpenRepository;

const NAMED_IN_GAP: usize = 5;

pub(crate) struct QuestionGraph {
    graph: Graph,
    corpus: Arc<Corpus>,
    secrets: Secrets,
    /// Each with its project, once that has been looked up.
    roots: Vec<(Root, OnceCell<String>)>,
    /// The preset's `project`, for a graph that was made from another copy of the one repository.
    preset_project: Option<String>,
}

impl QuestionGraph {
    pub fn new(graph: Graph, preset_project: Option<String>, corpus: Arc<Corpus>, secrets: Secrets) -> Self {
        let root_of = |opened: &OpenRepository| {
            // The program records a root with its links resolved.
            let path = dunce::canonicalize(&opened.root).unwrap_or_else(|_| opened.root.clone());
            (Root { name: opened.repository.name.clone(), path }, OnceCell::new())
        };
        let roots: Vec<_> = corpus.repositories().iter().map(root_of).collect();
        let preset_project = preset_project.filter(|_| roots.len() == 1);
        Self { graph, corpus, secrets, roots, preset_project }
    }

    pub async fn call(&self, tool: &str, arguments: &str, may_change: bool) -> Result<String> {
        let repositories: Vec<Root> = self.roots.iter().map(|(root, _)| root.clone()).collect();
        let current = repositories.first().filter(|_| repositories.len() == 1).cloned();
        let scope = Scope { repositories, current, confined: true, may_change };
        let reply = self.graph.call(Call::parse(tool, arguments)?, &scope).await?;
        Ok(Value::from(present(reply, &self.graph, self.secrets)).to_string())
    }

    async fn project(&self, repository: &str) -> Result<&str> {
        let known = self.roots.iter().find(|(root, _)| root.name == repository);
        let (root, project) = known.context("that evidence is from another repository")?;
        let look_up = || async {
            match (self.graph.project_of(root).await, &self.preset_project) {
                (Err(Error::NotIndexed { .. }), Some(named)) => Ok(named.clone()),
                (found, _) => found,
            }
        };
        Ok(project.get_or_try_init(look_up).await?)
    }

    /// The graph supplies names alone. Every line of the result is read from the question's snapshot.
    pub async fn walk(&self, walk: Walk) -> Result<Relations> {
        let project = self.project(&walk.definition.repository).await?;
        let name = walk.symbol.rsplit('.').next().unwrap_or_default().to_owned();
        let namesakes = self
            .corpus
            .read(move |corpus| corpus.look_up(2, |snapshot| snapshot.definitions(&name, 2)))
            .await?;
        let definition = Definition {
            symbol: &walk.symbol,
            path: &walk.definition.path,
            has_namesakes: namesakes.len() > 1,
        };
        let (direction, noun) = match walk.towards {
            Towards::Callers => (Direction::Callers, "callers"),
            Towards::Callees => (Direction::Callees, "callees"),
        };
        let reached = self.graph.trace(project, definition, direction, walk.depth).await?;

        let symbol = walk.symbol.clone();
        let limit = walk.limit;
        let located = self.corpus.read(move |corpus| {
            locate(corpus.repository(&walk.definition.repository)?, &walk, &reached.nodes)
        });
        let Located { mut found, lost, files } = located.await?;
        let mut gaps = Vec::new();
        let unlisted = reached.unlisted + found.len().saturating_sub(limit);
        found.truncate(limit);
        if unlisted > 0 {
            gaps.push(format!(
                "The code graph has {unlisted} more {noun} of `{symbol}`; `inquest graph trace_path` lists them."
            ));
        }
        if !lost.is_empty() {
            gaps.push(format!("The code graph has {noun} that the index lacks: {}.", some_of(&lost)));
        }
        match self.graph.stale_files(project, &files).await {
            Some(stale) if stale.is_empty() => {}
            Some(stale) => gaps.push(format!(
                "The code graph is stale or incomplete for {}; run `inquest graph index_repository` again.",
                some_of(&stale)
            )),
            None => gaps.push("The code graph may be stale; its program could not check.".to_owned()),
        }
        Ok(Relations { found, gaps })
    }
}

fn some_of(names: &[String]) -> String {
    let (named, rest) = names.split_at(names.len().min(NAMED_IN_GAP));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    named.join(", ") + &more
}
