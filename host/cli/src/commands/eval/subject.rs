//! What is being scored: search, a preset in this process, or a server.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use inquest_engine::{Corpus, Engine, Origin, Query, ReadyPreset, silence};
use inquest_eval::keys::Shown;
use inquest_eval::{Answer, Outcome, Question, Span};
use inquest_pipeline::types::Turn;
use serde_json::Value;

use super::arguments::Arguments;
use super::server::Server;
use crate::progress::Progress;

/// As many files as the measures look at.
const FILES: usize = 10;

enum Kind {
    Search,
    Preset(Arc<ReadyPreset>),
    Server(Server),
}

pub struct Subject<'a> {
    kind: Kind,
    engine: &'a Engine,
    arguments: &'a Arguments,
    /// By what `repository` calls them. All are opened first, so that no latency includes indexing.
    corpora: HashMap<Option<String>, Arc<Corpus>>,
    notes: Vec<String>,
}

impl<'a> Subject<'a> {
    /// Also completes the partial paths that the questions expect.
    pub async fn prepare(
        engine: &'a Engine,
        arguments: &'a Arguments,
        plan: &mut [(Question, Option<String>)],
        progress: &Progress,
    ) -> Result<Self> {
        let kind = match (&arguments.server, &arguments.preset) {
            (Some(url), _) => Kind::Server(Server::new(url)?),
            (None, Some(preset)) => {
                Kind::Preset(Arc::new(engine.presets.load(&engine.presets.find(preset)?).await?))
            }
            (None, None) => Kind::Search,
        };
        let mut subject = Self { kind, engine, arguments, corpora: HashMap::new(), notes: Vec::new() };
        if matches!(subject.kind, Kind::Server(_)) {
            return Ok(subject);
        }
        for (question, asked_of) in plan {
            let name = subject.repository(question, asked_of.as_deref());
            if !subject.corpora.contains_key(&name) {
                let opened =
                    engine.repositories.open(name.as_deref(), Origin::Terminal, &progress.events()).await;
                let opened = opened.with_context(|| {
                    format!("question `{}` has no repository (see --repo and --corpora)", question.id)
                })?;
                subject.corpora.insert(name.clone(), Corpus::new(vec![opened], None));
            }
            for path in question.resolve_paths(&subject.corpora[&name].paths().collect::<Vec<_>>()) {
                subject
                    .notes
                    .push(format!("question `{}` expects {path}, which is not in the index", question.id));
            }
        }
        Ok(subject)
    }

    fn repository(&self, question: &Question, asked_of: Option<&str>) -> Option<String> {
        let name = self.arguments.repo.as_deref().or(asked_of).or(question.repo.as_deref())?;
        Some(
            self.arguments
                .corpora
                .as_ref()
                .map_or(name.to_owned(), |folder| folder.join(name).display().to_string()),
        )
    }

    pub fn answers(&self) -> bool {
        !matches!(self.kind, Kind::Search)
    }

    pub fn mode(&self) -> String {
        match &self.kind {
            Kind::Search => "search".to_owned(),
            Kind::Preset(ready) => ready.preset.name.clone(),
            Kind::Server(_) => {
                self.arguments.preset.clone().unwrap_or("the server's default preset".to_owned())
            }
        }
    }

    pub fn notes(&mut self) -> Vec<String> {
        self.notes.drain(..).chain(self.corpora.values().flat_map(|corpus| corpus.notes())).collect()
    }

    pub async fn ask(&self, question: &Question, asked_of: Option<&str>) -> Result<Outcome> {
        let name = self.repository(question, asked_of);
        let text = question.question.as_str();
        let corpus = || self.corpora.get(&name).context("its repository was not opened");
        match &self.kind {
            Kind::Search => {
                let query =
                    Query { text: text.to_owned(), limit: FILES, per_file: Some(1), ..Query::default() };
                let hits = corpus()?
                    .read(|corpus| corpus.search(query))
                    .await?
                    .into_iter()
                    .map(|found| (found.hit.chunk.path, found.hit.chunk.content));
                let (files, contents): (Vec<String>, Vec<String>) = hits.unzip();
                let outcome = Outcome::new(question.clone(), files, &contents.join("\n"), None);
                if question.expected_definitions.is_empty() {
                    return Ok(outcome);
                }
                Ok(outcome.showing(&best_chunks(corpus()?, text).await?))
            }
            Kind::Preset(preset) => {
                let ask = async |text: &str, conversation| {
                    let asked = inquest_engine::Question {
                        text: text.to_owned(),
                        corpus: corpus()?.clone(),
                        preset: preset.clone(),
                        session_id: None,
                    };
                    self.engine.asking.clone().ask_unrecorded(asked, conversation, silence()).await
                };
                let mut conversation = Vec::new();
                if let Some(earlier) = &question.after {
                    conversation.push(Turn {
                        question: earlier.clone(),
                        answer: ask(earlier, Vec::new()).await?.reply.answer,
                    });
                }
                let trace = ask(text, conversation).await?;
                score(
                    question,
                    &serde_json::to_value(&trace.reply)?,
                    trace.navigator_output.retrieved_file_paths,
                )
            }
            Kind::Server(server) => {
                let name = name.as_deref().context("name the server's repository with --repo")?;
                let preset = self.arguments.preset.as_deref();
                let mut session_id = Value::Null;
                if let Some(earlier) = &question.after {
                    session_id = server.ask(earlier, name, preset, Value::Null).await?.0["session_id"].take();
                }
                let (reply, trace) = server.ask(text, name, preset, session_id).await?;
                let files = serde_json::from_value(trace["navigator_output"]["retrieved_file_paths"].clone());
                score(
                    question,
                    &reply,
                    files.context("the server's trace does not list the files that it retrieved")?,
                )
            }
        }
    }
}

async fn best_chunks(corpus: &Arc<Corpus>, text: &str) -> Result<Vec<(String, Span)>> {
    let query = Query { text: text.to_owned(), limit: FILES, ..Query::default() };
    let chunks = corpus.read(|corpus| corpus.search(query)).await?.into_iter().map(|found| found.hit.chunk);
    Ok(chunks
        .map(|it| (it.name, Span { file: it.path, start_line: it.start_line, end_line: it.end_line }))
        .collect())
}

/// The first line of a citation, with the name of its chunk.
fn cited_place(citation: &Value) -> Option<(String, Span)> {
    let line = citation["lines"].as_str()?.split('-').next()?.parse().ok()?;
    let span = Span { file: citation["file_path"].as_str()?.to_owned(), start_line: line, end_line: line };
    let name = citation["chunk_name"].as_str().unwrap_or_default();
    (citation["verified"] != false).then(|| (name.to_owned(), span))
}

/// Needs only the fields that CodeSheriff's replies have too.
fn score(question: &Question, reply: &Value, retrieved: Vec<String>) -> Result<Outcome> {
    let cited = reply["cited_files"].as_array().into_iter().flatten();
    let places: Vec<_> = cited.clone().filter_map(cited_place).collect();
    let answer = Answer {
        cited_files: cited.filter_map(|file| Some(file["file_path"].as_str()?.to_owned())).collect(),
        confidence: reply["confidence"].as_f64().context("the reply has no confidence")?,
        found: reply["found"] != false,
        is_answered: question
            .keys()
            .map(|keys| keys.is_answered(&Shown::of_reply(reply), reply["found"] != false)),
        degraded: reply["degraded"] == true,
        evidence_inputs: serde_json::from_value(reply["confidence_terms"][0]["inputs"].clone())
            .unwrap_or_default(),
    };
    let text = reply["answer"].as_str().unwrap_or_default();
    Ok(Outcome::new(question.clone(), retrieved, text, Some(answer)).showing(&places))
}
