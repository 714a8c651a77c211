//! Serves a Spin edge the evidence for its questions. The edge runs the stages and calls the models.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use inquest_pipeline::Broker;
use inquest_pipeline::capability::{Services, Walk};
use inquest_pipeline::edge::{Inquiry, LookedUp, Lookup, Opened, Opening, Pin};
use inquest_pipeline::types::{Evidence, Query, Turn};
use serde::Serialize;
use serde_json::{Value, json};

use crate::ask::Surveyed;
use crate::models::StageModel;
use crate::services::StageServices;
use crate::{Corpus, Engine, Events, Fault, blocking};

impl Engine {
    /// Surveys a question, and pins the snapshots that it will read.
    pub async fn open_for_edge(&self, Opening { question, repo_names, earlier }: Opening) -> Result<Opened> {
        let silence: Events = Arc::new(|_| {});
        let corpus = self.registered_corpus(&repo_names, &silence).await?;
        let turns =
            Vec::from_iter(earlier.into_iter().map(|question| Turn { question, answer: String::new() }));
        let Surveyed { text, search_text, survey } = self.survey(&question, &turns, &corpus).await?;
        let snapshots = corpus.members.iter().map(|member| self.0.pins.hold(member)).collect();
        Ok(Opened { question: text, survey, pin: Pin { snapshots, search_text } })
    }

    /// The caller has checked that the edge may change the graph, if the lookup asks to.
    pub async fn look_up_for_edge(&self, Inquiry { pin, lookup }: Inquiry) -> Result<LookedUp> {
        let corpus = self.pinned_corpus(&pin.snapshots).await?;
        let graph = match lookup {
            Lookup::Walk(_) | Lookup::GraphCall { .. } => {
                let graph = self.graph(None).map_err(|error| Fault::Unavailable(format!("{error:#}")))?;
                Some(self.question_graph(graph, None, &corpus))
            }
            _ => None,
        };
        let services = StageServices {
            corpus: corpus.clone(),
            search_text: pin.search_text,
            secrets: self.settings().secrets,
            model: StageModel::Recorded(Mutex::default()),
            graph,
        };
        let (value, error) = match serve(&services, lookup).await? {
            Ok(value) => (value, None),
            Err(error) => (Value::Null, Some(error)),
        };
        Ok(LookedUp { value, error, warnings: corpus.notes() })
    }
}

/// The inner error is for the agent.
async fn serve(services: &StageServices, lookup: Lookup) -> Result<Result<Value, String>> {
    let corpus = services.corpus.clone();
    Ok(match lookup {
        Lookup::Find(query) => {
            value(services.find(Query { limit: Broker::results(query.limit) as u32, ..query }).await)
        }
        Lookup::Definitions { symbol, limit } => value(services.definitions(symbol, bounded(limit)).await),
        Lookup::References { symbol, limit } => value(services.references(symbol, bounded(limit)).await),
        Lookup::Read { path, line } => value(services.read(path, line).await),
        Lookup::Outline { limit } => value(services.outline(bounded(limit)).await),
        Lookup::Explain { text, mut evidence, limit } => {
            evidence.truncate(bounded(evidence.len()));
            let evidence =
                blocking(move || evidence.into_iter().map(|one| with_content(&corpus, one)).collect());
            value(services.explain(text, evidence.await?, bounded(limit)).await)
        }
        Lookup::Walk(walk) => {
            let (definition, limit) = (with_content(&corpus, walk.definition)?, bounded(walk.limit));
            value(services.walk(Walk { definition, limit, ..walk }).await)
        }
        Lookup::GraphGuide => Ok(json!(services.graph_guide())),
        Lookup::GraphTools { may_change } => Ok(json!(services.graph_tools(may_change))),
        Lookup::GraphCallChanges { tool, arguments } => {
            Ok(json!(services.graph_call_changes(&tool, &arguments)))
        }
        Lookup::GraphCall { tool, arguments, may_change } => {
            value(services.graph_call(&tool, &arguments, may_change).await)
        }
        Lookup::UnknownNames(names) => Ok(json!(blocking(move || corpus.unknown(names)).await?)),
    })
}

fn value(result: Result<impl Serialize, String>) -> Result<Value, String> {
    result.map(|found| json!(found))
}

fn bounded(limit: usize) -> usize {
    Broker::results(limit.try_into().unwrap_or(u32::MAX))
}

/// Takes the text from the snapshot, so that a caller can only point at what is indexed.
fn with_content(corpus: &Corpus, evidence: Evidence) -> Result<Evidence> {
    let opened = corpus.repositories().find(|opened| opened.repository.name == evidence.repository);
    let opened = opened.ok_or(Fault::Invalid("that evidence is from another repository".to_owned()))?;
    let lines = opened.lines(&evidence.path, evidence.start_line, evidence.end_line)?;
    Ok(Evidence { content: Some(lines.content), end_line: lines.end_line, ..evidence })
}
