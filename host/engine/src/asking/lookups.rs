//! Answers what agents look up through their capabilities, whether they run here or on a Spin edge.

use std::sync::Arc;

use anyhow::{Context, Result};
use inquest_graph::{Call, Graph, PROMPT_CARD, TOOLS, Tool, signature};
use inquest_index::Secrets;
use inquest_pipeline::capability::{Lookup, Walk};
use inquest_pipeline::history::Finding;
use inquest_pipeline::types::{GraphTool, Query};
use inquest_pipeline::{Broker, Pattern};
use serde::Serialize;
use serde_json::{Value, json};

use crate::corpus::{
    Corpus, authorship, change_list, chunk_at, grep, listings, outline, parts, patch, provenance, spans,
    story, unknown_names,
};
use crate::event::silence;
use crate::excerpt::Excerpts;
use crate::graph::QuestionGraph;
use crate::review::{Reviewed, findings, review};

/// An agent's search text is cut to this many bytes.
const LONGEST_SEARCH: usize = 100_000;

/// What the stages of one question can look things up in.
pub struct Lookups {
    corpus: Arc<Corpus>,
    /// What the question is searched by.
    search_text: String,
    secrets: Secrets,
    graph: Option<QuestionGraph>,
}

impl Lookups {
    pub fn new(corpus: Arc<Corpus>, search_text: String, secrets: Secrets) -> Self {
        Self { corpus, search_text, secrets, graph: None }
    }

    /// `project` is the preset's, for a graph that was made from another copy of the one repository.
    pub fn with_graph(self, program: Graph, project: Option<String>) -> Self {
        let graph = QuestionGraph::new(program, project, self.corpus.clone(), self.secrets);
        Self { graph: Some(graph), ..self }
    }

    /// An error is for the agent. A lookup may come over the network, so its limits are applied here.
    pub async fn answer(&self, lookup: Lookup) -> Result<Value, String> {
        self.try_answer(lookup).await.map_err(|error| format!("{error:#}"))
    }

    async fn try_answer(&self, lookup: Lookup) -> Result<Value> {
        let question = self.search_text.clone();
        let excerpts = Excerpts::about(&question);
        let cut = move |evidence| excerpts.of_evidence(evidence);
        match lookup {
            Lookup::Find(query) => {
                self.read(move |corpus| {
                    Ok(Vec::from_iter(corpus.find_evidence(index_query(query))?.into_iter().map(cut)))
                })
                .await
            }
            Lookup::Definitions { symbol, limit } => {
                let limit = bounded(limit);
                self.read(move |corpus| {
                    let found = corpus.look_up(limit, |snapshot| snapshot.definitions(&symbol, limit))?;
                    Ok(Vec::from_iter(found.into_iter().map(cut)))
                })
                .await
            }
            Lookup::References { symbol, limit } => {
                let limit = bounded(limit);
                self.read(move |corpus| {
                    let found = corpus.look_up(limit, |snapshot| snapshot.references(&symbol, limit))?;
                    Ok(Vec::from_iter(found.into_iter().map(cut)))
                })
                .await
            }
            Lookup::Read { path, line, repository } => {
                self.read(move |corpus| {
                    Ok(chunk_at(corpus, &path, line, repository.as_deref(), &question)?.map(cut))
                })
                .await
            }
            Lookup::Outline { limit } => {
                self.read(move |corpus| outline(corpus, &question, bounded(limit))).await
            }
            Lookup::Lines(wanted) => self.read(move |corpus| spans(corpus, &wanted, cut)).await,
            Lookup::Grep(pattern) => {
                let limit = Broker::capped_limit(pattern.limit) as u32;
                let mut matches = grep(self.corpus.clone(), Pattern { limit, ..pattern }).await?;
                matches.lines = matches.lines.into_iter().map(cut).collect();
                Ok(json!(matches))
            }
            Lookup::Map(requests) => self.read(move |corpus| listings(corpus, &requests)).await,
            Lookup::Parts { repository, folder, with_uses } => {
                self.read(move |corpus| parts(corpus, &repository, &folder, with_uses)).await
            }
            Lookup::Explain { text, evidence, limit } => {
                Ok(json!(provenance(self.corpus.clone(), text, evidence, bounded(limit)).await?))
            }
            Lookup::Trace { text, evidence, event, limit } => {
                Ok(json!(story(self.corpus.clone(), text, evidence, event, bounded(limit)).await?))
            }
            Lookup::Changes { extent, text, evidence, paths, limit } => Ok(json!(
                change_list(self.corpus.clone(), extent, text, evidence, paths, bounded(limit)).await?
            )),
            Lookup::People { evidence, paths, limit } => {
                Ok(json!(authorship(self.corpus.clone(), evidence, paths, bounded(limit)).await?))
            }
            Lookup::Diff { revisions, paths, limit } => {
                Ok(json!(patch(self.corpus.clone(), revisions, paths, bounded(limit)).await?))
            }
            Lookup::Review => Ok(json!(self.review().await?)),
            Lookup::Walk(walk) => {
                let mut relations = self.graph()?.walk(Walk { limit: bounded(walk.limit), ..walk }).await?;
                for relation in &mut relations.found {
                    relation.evidence = cut(std::mem::take(&mut relation.evidence));
                }
                Ok(json!(relations))
            }
            Lookup::GraphGuide => Ok(json!(PROMPT_CARD)),
            Lookup::GraphTools { may_change } => Ok(json!(graph_tools(may_change))),
            Lookup::GraphCallChanges { tool, arguments } => {
                Ok(json!(Call::parse(&tool, &arguments).is_ok_and(|call| call.changes())))
            }
            Lookup::GraphCall { tool, arguments, may_change } => {
                Ok(json!(self.graph()?.call(&tool, &arguments, may_change).await?))
            }
            Lookup::UnknownNames(names) => self.read(move |corpus| unknown_names(corpus, names)).await,
        }
    }

    async fn read<T: Serialize>(
        &self,
        work: impl FnOnce(&Corpus) -> Result<T> + Send + 'static,
    ) -> Result<Value> {
        self.corpus.read(move |corpus| Ok(json!(work(corpus)?))).await
    }

    async fn review(&self) -> Result<Vec<Finding>> {
        if let Some(under_review) = self.corpus.review.get() {
            return Ok(findings(under_review));
        }
        let opened = self.corpus.repositories()[0].clone();
        Ok(findings(&review(opened, Reviewed::WorkTree, silence()).await?.0))
    }

    fn graph(&self) -> Result<&QuestionGraph> {
        self.graph.as_ref().context("this preset has no code graph")
    }
}

fn bounded(limit: usize) -> usize {
    Broker::capped_limit(limit.try_into().unwrap_or(u32::MAX))
}

fn index_query(Query { mut text, limit, paths, languages, per_file }: Query) -> inquest_index::Query {
    text.truncate(text.floor_char_boundary(LONGEST_SEARCH));
    inquest_index::Query {
        text,
        limit: Broker::capped_limit(limit),
        paths,
        languages,
        per_file: per_file.map(|most| most as usize),
        ..Default::default()
    }
}

fn graph_tools(may_change: bool) -> Vec<GraphTool> {
    let describe = |tool: &Tool| GraphTool {
        name: tool.full_name(),
        description: tool.description.to_owned(),
        schema: Value::from(signature::schema(tool.parameters)).to_string(),
    };
    TOOLS.iter().filter(|tool| may_change || tool.can_read()).map(describe).collect()
}
