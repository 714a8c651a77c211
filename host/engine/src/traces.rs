//! Records how each question was answered, and finds those records again.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use inquest_corpus::Fault;
use inquest_pipeline::trace::{Trace, TraceSummary};
use inquest_pipeline::types::Turn;
use inquest_store::{Conversation, ConversationFilter, Store};
use serde::Serialize;

use crate::database::store_error;
use crate::threads::on_own_thread;

/// What pruning did. The sizes are of SQLite's file, or of PostgreSQL's table of traces.
#[derive(Serialize)]
pub struct Pruned {
    pub deleted: usize,
    /// Those of an earlier release, which stored them as text.
    pub compressed: usize,
    pub kept: u64,
    pub bytes_before: u64,
    pub bytes_after: u64,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Traces {
    store: Store,
}

impl Traces {
    pub(crate) fn new(store: Store) -> Self {
        Self { store }
    }

    pub(crate) async fn save(&self, trace: &Trace) -> Result<(), inquest_store::Error> {
        self.store.save_trace(trace).await
    }

    /// The last few turns of a conversation, or those before the trace `before`.
    pub(crate) async fn earlier_turns(&self, session_id: &str, before: Option<&str>) -> Result<Vec<Turn>> {
        Ok(self.store.conversation(session_id, before).await?)
    }

    /// Returns how many were deleted.
    pub(crate) async fn delete_older_than(&self, age: Duration) -> Result<usize> {
        // Nothing is older than the first year that a time can have.
        let Ok(oldest) = jiff::Timestamp::now().checked_sub(age) else { return Ok(0) };
        self.store.delete_traces_before(&format!("{oldest:.3}")).await.map_err(store_error)
    }

    /// Deletes those that are past either limit, compresses the rest and gives the space back.
    pub async fn prune(&self, older_than: Option<Duration>, keep: Option<u32>) -> Result<Pruned> {
        let (_, bytes_before) = self.store.count_traces().await?;
        let mut deleted = 0;
        if let Some(age) = older_than {
            deleted += self.delete_older_than(age).await?;
        }
        if let Some(kept) = keep {
            deleted += self.store.keep_latest_traces(kept).await?;
        }
        let compressed = self.store.pack_traces().await?;
        self.store.vacuum().await?;
        let (kept, bytes_after) = self.store.count_traces().await?;
        Ok(Pruned { deleted, compressed, kept, bytes_before, bytes_after })
    }

    pub async fn recent(&self, limit: u32) -> Result<Vec<TraceSummary>> {
        self.store.recent_traces(None, limit).await.map_err(store_error)
    }

    /// The one that was last added to comes first.
    pub async fn conversations(&self, filter: &ConversationFilter<'_>) -> Result<Vec<Conversation>> {
        self.store.conversations(filter).await.map_err(store_error)
    }

    /// The oldest first. A conversation that was never held has none.
    pub async fn turns(&self, session_id: &str) -> Result<Vec<TraceSummary>> {
        self.store.turns(session_id).await.map_err(store_error)
    }

    /// The conversation of the last question that was asked of a repository.
    pub async fn last_session(&self, repo_name: &str) -> Result<String> {
        let last = self.store.recent_traces(Some(repo_name), 1).await?.pop();
        let last = last
            .with_context(|| format!("nothing has been asked of {repo_name} yet, so leave out --continue"))?;
        Ok(last.session_id)
    }

    /// `id` is a trace's whole id.
    pub async fn by_id(&self, id: &str) -> Result<Trace> {
        let store = self.store.clone();
        let wanted = id.to_lowercase();
        // A trace may be many megabytes of JSON.
        let trace = on_own_thread(async move { store.trace(&wanted).await.map_err(store_error) }).await?;
        Ok(trace.ok_or_else(|| {
            Fault::not_found(format!("there is no trace `{id}`; check the id, or ask again"))
        })?)
    }

    /// `id` is a trace's id, enough of its start to be unique, or `last`.
    pub async fn find(&self, id: &str) -> Result<Trace> {
        let wants_latest = matches!(id, "last" | "");
        let start = if wants_latest { String::new() } else { id.to_lowercase() };
        let mut found = self.store.traces_starting_with(&start).await?;
        match found.len() {
            0 if wants_latest => bail!("there are no traces yet; each `inquest ask` records one"),
            0 => bail!("there is no trace `{id}`; `inquest trace` lists them"),
            2.. if !wants_latest => bail!("more than one trace starts with `{id}`; give more of its id"),
            _ => Ok(found.swap_remove(0)),
        }
    }
}
