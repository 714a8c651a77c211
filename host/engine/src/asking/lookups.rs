//! Answers what agents look up, adding what only a host has: a work tree, a forge and the code graph.

use std::sync::Arc;

use anyhow::{Context, Result};
use inquest_corpus::history::{change_list, story};
use inquest_corpus::{Excerpts, answer_lookup, bounded};
use inquest_graph::{Call, Graph, PROMPT_CARD, TOOLS, Tool, signature};
use inquest_index::Secrets;
use inquest_pipeline::capability::{Lookup, Walk};
use inquest_pipeline::history::Finding;
use inquest_pipeline::types::GraphTool;
use serde_json::{Value, json};

use super::discussions::discussions;
use crate::corpus::Corpus;
use crate::event::silence;
use crate::graph::QuestionGraph;
use crate::review::{Reviewed, findings, review};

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
        let corpus = &self.corpus;
        match lookup {
            Lookup::Trace { text, evidence, event, limit } => {
                let told = corpus.read_with_clock(move |corpus, clock| {
                    Ok(story(corpus, &text, &evidence, event, bounded(limit), clock))
                });
                let (mut story, mentions) = told.await?;
                story.discussions = discussions(corpus, mentions, &mut story.gaps).await?;
                Ok(json!(story))
            }
            Lookup::Changes { extent, text, evidence, paths, limit } => {
                let listed = corpus.read_with_clock(move |corpus, clock| {
                    change_list(corpus, extent, text, evidence, paths, bounded(limit), clock)
                });
                let (mut list, mentions) = listed.await?;
                list.discussions = discussions(corpus, Some(mentions), &mut list.gaps).await?;
                Ok(json!(list))
            }
            Lookup::Review => Ok(json!(self.review().await?)),
            Lookup::Walk(walk) => {
                let mut relations = self.graph()?.walk(Walk { limit: bounded(walk.limit), ..walk }).await?;
                let excerpts = Excerpts::about(&self.search_text);
                for relation in &mut relations.found {
                    relation.evidence = excerpts.of_evidence(std::mem::take(&mut relation.evidence));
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
            lookup => {
                let question = self.search_text.clone();
                corpus
                    .read_with_clock(move |corpus, clock| answer_lookup(corpus, lookup, &question, clock))
                    .await
            }
        }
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

fn graph_tools(may_change: bool) -> Vec<GraphTool> {
    let describe = |tool: &Tool| GraphTool {
        name: tool.full_name(),
        description: tool.description.to_owned(),
        schema: Value::from(signature::schema(tool.parameters)).to_string(),
    };
    TOOLS.iter().filter(|tool| may_change || tool.can_read()).map(describe).collect()
}
