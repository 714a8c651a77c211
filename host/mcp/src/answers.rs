//! Runs Inquest's own tools on the engine.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use inquest_engine::{Corpus, Events, Lines, Query, Question};
use inquest_graph::{Object, signature};
use inquest_pipeline::request::check_name;
use inquest_pipeline::types::Evidence;
use serde::Deserialize;

use crate::catalogue::Own;
use crate::{Server, text};

const MOST_LINES: u32 = 400;

/// Those of any tool, after they have been checked against its parameters.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    question: String,
    query: String,
    repo: Option<String>,
    preset: Option<String>,
    session_id: Option<String>,
    path: Option<String>,
    paths: Vec<String>,
    start_line: Option<u32>,
    end_line: Option<u32>,
    limit: Option<usize>,
}

impl Server {
    pub(crate) async fn answer(&self, tool: Own, arguments: Object, events: &Events) -> Result<String> {
        let (name, _, parameters) = tool.declaration();
        let checked = signature::check(parameters, arguments).map_err(|fault| anyhow!("{name}: {fault}"))?;
        let arguments: Arguments = serde_json::from_value(checked.into())?;
        match tool {
            Own::Ask => self.ask(arguments, events).await,
            Own::Search => self.search(arguments, events).await,
            Own::Read => {
                let corpus = self.corpus(&arguments, events).await?;
                Ok(text::lines(&lines(&corpus, &arguments, MOST_LINES)?.1))
            }
            Own::History => self.history(arguments, events).await,
            Own::ListRepositories => {
                Ok(text::repositories(&self.engine.repositories().await?, !self.access.confined))
            }
        }
    }

    async fn corpus(&self, arguments: &Arguments, events: &Events) -> Result<Arc<Corpus>> {
        let mut names = Vec::from_iter(arguments.repo.clone());
        if !self.access.confined {
            let corpus = self.engine.corpus(&names, events).await?;
            if let Some(vectors) = &self.vectors {
                corpus.repositories().for_each(|opened| vectors.start(&self.engine, &opened.repository));
            }
            return Ok(corpus);
        }
        if names.is_empty() {
            names = self.engine.repositories().await?.into_iter().map(|status| status.name).collect();
            ensure!(names.len() == 1, "give `repo`, with a name from list_repositories");
        }
        self.engine.registered_corpus(&names, events).await
    }

    async fn ask(&self, arguments: Arguments, events: &Events) -> Result<String> {
        Corpus::check_question(&arguments.question)?;
        let session_id = arguments.session_id.as_deref();
        check_name("ask: `sessionId`", session_id.unwrap_or_default()).map_err(anyhow::Error::msg)?;
        // A preset file can name a program, so a model, which reads the repository, may not choose one.
        let source = match (&arguments.preset, &self.preset) {
            (None, Some(own)) => own.as_ref().clone(),
            (name, _) => self.engine.named_preset(name.as_deref())?,
        };
        let preset = self.engine.load_preset(&source).await?;
        if !self.access.may_change {
            preset.ensure_read_only()?;
        }
        let corpus = self.corpus(&arguments, events).await?;
        let question = Question { text: &arguments.question, corpus: &corpus, preset: &preset, session_id };
        Ok(text::answer(&self.engine.ask(&question, events).await?.reply))
    }

    async fn search(&self, arguments: Arguments, events: &Events) -> Result<String> {
        Corpus::check_question(&arguments.query)?;
        let corpus = self.corpus(&arguments, events).await?;
        let Arguments { query, paths, limit, .. } = arguments;
        let found = corpus.search(Query {
            text: query.clone(),
            limit: limit.unwrap_or(8),
            paths,
            ..Query::default()
        });
        Ok(text::hits(&query, &found.await?, &corpus.notes()))
    }

    async fn history(&self, arguments: Arguments, events: &Events) -> Result<String> {
        if arguments.path.is_none() {
            ensure!(!arguments.query.is_empty(), "history: give `path`, `query` or both");
            ensure!(arguments.start_line.or(arguments.end_line).is_none(), "history: lines need a `path`");
        }
        if !arguments.query.is_empty() {
            Corpus::check_question(&arguments.query)?;
        }
        let corpus = self.corpus(&arguments, events).await?;
        let spans = if arguments.path.is_some() {
            let (repository, found) = lines(&corpus, &arguments, u32::MAX)?;
            let Lines { path, start_line, end_line, content, .. } = found;
            vec![Evidence {
                repository,
                path,
                start_line,
                end_line,
                content: Some(content),
                ..Evidence::default()
            }]
        } else {
            let query = Query { text: arguments.query.clone(), limit: 8, ..Query::default() };
            corpus.search(query).await?.into_iter().map(Evidence::from).collect()
        };
        let found =
            self.engine.history(&corpus, arguments.query, spans, arguments.limit.unwrap_or(5)).await?;
        Ok(text::commits(&found))
    }
}

/// Up to `most` of the lines that the arguments name, and the name of their repository.
fn lines(corpus: &Corpus, arguments: &Arguments, most: u32) -> Result<(String, Lines)> {
    let opened = corpus.repositories().next().context("no repository is open")?;
    let path = arguments.path.as_deref().unwrap_or_default();
    // Agents often hold a whole path. Either way it is looked up in the index, and never opened.
    let within = path.strip_prefix(&opened.repository.location).and_then(|rest| rest.strip_prefix('/'));
    let start = arguments.start_line.unwrap_or(1);
    let end = arguments.end_line.unwrap_or(u32::MAX).min(start.saturating_add(most - 1));
    Ok((
        opened.repository.name.clone(),
        opened.lines(within.unwrap_or(path).trim_start_matches("./"), start, end)?,
    ))
}
