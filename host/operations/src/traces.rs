//! Past questions: their traces, and the conversations that they make up.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
pub use inquest_engine::{Conversation, Pruned};
use inquest_engine::{ConversationFilter, Corpus, Fault, Origin, Question};
use inquest_pipeline::request::{check_name, given};
use inquest_pipeline::trace::{Trace, TraceSummary};
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use crate::context::{Context, Operation, Permission};
use crate::scope::{Open, Scope};

const CONVERSATIONS: u32 = 50;
const MOST_CONVERSATIONS: u32 = 500;

/// The latest first.
pub struct ListTraces {
    pub limit: u32,
}

impl Operation for ListTraces {
    type Output = Vec<TraceSummary>;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Vec<TraceSummary>> {
        context.engine.traces.recent(self.limit).await
    }
}

pub struct ShowTrace {
    /// On this machine, the start of an id or `last` will do.
    pub id: String,
}

impl Operation for ShowTrace {
    type Output = Trace;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Trace> {
        if context.caller.origin != Origin::Network {
            return context.engine.traces.find(&self.id).await;
        }
        let id = Uuid::parse_str(&self.id)
            .map_err(|_| Fault::invalid("that is no UUID; give the trace_id of a reply"))?;
        let _slot = context.lookup_slot().await?;
        context.engine.traces.by_id(&id.to_string()).await
    }
}

/// Deletes old traces and gives their space back. With neither limit, it goes by the setting `trace_days`.
pub struct PruneTraces {
    pub older_than: Option<Duration>,
    /// How many of the latest to keep at most.
    pub keep: Option<u32>,
}

impl Operation for PruneTraces {
    type Output = Pruned;
    const NEEDS: Permission = Permission::Terminal;

    async fn run(self, context: &Context) -> Result<Pruned> {
        let configured = context.engine.settings.trace_lifetime().filter(|_| self.keep.is_none());
        context.engine.traces.prune(self.older_than.or(configured), self.keep).await
    }
}

/// Asks a trace's question of its repositories as they are now, with the model's replies that it recorded.
pub struct ReplayTrace {
    pub id: String,
    /// In place of the trace's own.
    pub preset: Option<String>,
}

pub struct Replayed {
    pub recorded: Arc<Trace>,
    /// It is not recorded.
    pub replayed: Trace,
}

impl Operation for ReplayTrace {
    type Output = Replayed;
    const NEEDS: Permission = Permission::Terminal;

    async fn run(self, context: &Context) -> Result<Replayed> {
        let engine = &context.engine;
        let recorded = Arc::new(engine.traces.find(&self.id).await?);
        let source = engine.presets.find(self.preset.as_deref().unwrap_or(&recorded.preset_reference));
        let source = source.context("cannot find the trace's preset; name one with --preset")?;
        let preset = Arc::new(engine.presets.load_without_models(&source).await?);
        let repositories = Scope::of(recorded.reply.repositories.clone()).open(context).await?;
        let question = Question {
            text: recorded.question.clone(),
            corpus: Corpus::new(repositories, None),
            preset,
            session_id: Some(recorded.session_id.clone()),
        };
        let replayed =
            engine.asking.clone().replay(question, recorded.clone(), context.events.clone()).await?;
        Ok(Replayed { recorded, replayed })
    }
}

/// The one that was last added to comes first.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ListConversations {
    pub repo_name: Option<String>,
    /// 50 if left out, and at most 500.
    pub limit: Option<u32>,
    /// How many to pass over.
    pub offset: Option<u32>,
    /// Keeps those in which a question holds this text.
    pub search: Option<String>,
}

impl Operation for ListConversations {
    type Output = Vec<Conversation>;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Vec<Conversation>> {
        let name = given(&self.repo_name);
        check_name("repo_name", name.unwrap_or_default()).map_err(Fault::invalid)?;
        let limit = self.limit.unwrap_or(CONVERSATIONS).min(MOST_CONVERSATIONS);
        let search = given(&self.search).unwrap_or_default();
        check_name("a search", search).map_err(Fault::invalid)?;
        let filter = ConversationFilter { repo_name: name, search, offset: self.offset.unwrap_or(0), limit };
        context.engine.traces.conversations(&filter).await
    }
}

/// The questions of one conversation, the oldest first.
pub struct ShowConversation {
    pub session_id: String,
}

impl Operation for ShowConversation {
    type Output = Vec<TraceSummary>;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Vec<TraceSummary>> {
        let turns = context.engine.traces.turns(&self.session_id).await?;
        if turns.is_empty() {
            return Err(
                Fault::not_found("there is no such conversation; /api/conversations lists them").into()
            );
        }
        Ok(turns)
    }
}
