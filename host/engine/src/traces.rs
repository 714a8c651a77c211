//! Finds recorded traces, and runs one again from the replies that it holds.

use anyhow::{Context, Result, bail};
use inquest_pipeline::trace::{Trace, TraceSummary};
use inquest_store::Conversation;

use crate::storage::fault;
use crate::{Corpus, Engine, Events, Fault, Question};

impl Engine {
    pub async fn recent_traces(&self, limit: u32) -> Result<Vec<TraceSummary>> {
        self.0.store.recent_traces(None, limit).await.map_err(fault)
    }

    /// The one that was last added to comes first.
    pub async fn conversations(&self, repo_name: Option<&str>, limit: u32) -> Result<Vec<Conversation>> {
        self.0.store.conversations(repo_name, limit).await.map_err(fault)
    }

    /// The oldest first. A conversation that was never held has none.
    pub async fn turns(&self, session_id: &str) -> Result<Vec<TraceSummary>> {
        self.0.store.turns(session_id).await.map_err(fault)
    }

    /// `id` is a trace's whole id.
    pub async fn trace_by_id(&self, id: &str) -> Result<Trace> {
        let unknown = || Fault::NotFound(format!("there is no trace `{id}`; check the id, or ask again"));
        Ok(self.0.store.trace(&id.to_lowercase()).await.map_err(fault)?.ok_or_else(unknown)?)
    }

    /// `id` is a trace's id, enough of its start to be unique, or `last`.
    pub async fn trace(&self, id: &str) -> Result<Trace> {
        let latest = matches!(id, "last" | "");
        let mut found = self
            .0
            .store
            .traces_starting_with(&if latest { String::new() } else { id.to_lowercase() })
            .await?;
        match found.len() {
            0 if latest => bail!("there are no traces yet; each `inquest ask` records one"),
            0 => bail!("there is no trace `{id}`; `inquest trace` lists them"),
            2.. if !latest => bail!("more than one trace starts with `{id}`; give more of its id"),
            _ => Ok(found.swap_remove(0)),
        }
    }

    /// The conversation of the last question that was asked of this corpus's first repository.
    pub async fn last_session(&self, corpus: &Corpus) -> Result<String> {
        let name =
            corpus.repositories().next().map(|opened| opened.repository.name.as_str()).unwrap_or_default();
        let last = self.0.store.recent_traces(Some(name), 1).await?.pop();
        Ok(last
            .with_context(|| format!("nothing has been asked of {name} yet, so leave out --continue"))?
            .session_id)
    }

    /// Asks a trace's question of its repositories as they are now. No model is called: each stage
    /// gets the replies that it got then. The new trace is not recorded.
    pub async fn replay(&self, trace: &Trace, preset: Option<&str>, events: &Events) -> Result<Trace> {
        let source = self.find_preset(preset.or(Some(&trace.preset_reference)));
        let preset = self
            .load_components(&source.context("cannot find the trace's preset; name one with --preset")?)
            .await?;
        let corpus = self.corpus(&trace.reply.repositories, events).await?;
        let conversation = self.0.store.conversation(&trace.session_id, Some(&trace.trace_id)).await?;
        let question = Question {
            text: &trace.question,
            corpus: &corpus,
            preset: &preset,
            session_id: Some(&trace.session_id),
        };
        self.drive(&question, conversation, &trace.stages, events).await
    }
}
