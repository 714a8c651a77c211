//! Drives a question through its preset.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use async_trait::async_trait;
use inquest_corpus::{SurveyedQuestion, unknown_names};
use inquest_index::Secrets;
use inquest_net::Http;
use inquest_pipeline::capability::provider::{self, Providers};
use inquest_pipeline::capability::{Lookup, Services};
use inquest_pipeline::conversation::Dialogue;
use inquest_pipeline::preset::Role;
use inquest_pipeline::reply::Draft;
use inquest_pipeline::trace::{Heading, LookUp, ModelCall, StageRecord, Trace};
use inquest_pipeline::types::{Contribution, Evidence, Prompt, TokenBudget, Turn};
use inquest_pipeline::{Broker, DIFF, Ledger, Run, Task};
use serde_json::Value;
use uuid::Uuid;

use super::lookups::Lookups;
use super::models::{StageModel, elapsed_ms};
use super::question::Question;
use super::transport::StageTransport;
use crate::components::Components;
use crate::event::{Event, Events};
use crate::presets::ReadyPreset;
use crate::threads::on_own_thread;
use crate::traces::Traces;

/// Each question runs on a thread of its own, since its agents, their views and the check of its citations all
/// compute between their waits. Dropping a future that these methods return cancels the question.
pub struct Asking {
    secrets: Secrets,
    components: Arc<Components>,
    traces: Traces,
    pub(crate) http: Arc<Http>,
}

impl Asking {
    pub(crate) fn new(secrets: Secrets, components: Arc<Components>, traces: Traces) -> Self {
        Self { secrets, components, traces, http: Arc::default() }
    }

    /// Answers a question and records its trace, which holds the reply.
    pub async fn ask(self: Arc<Self>, question: Question, events: Events) -> Result<Trace> {
        on_own_thread(async move {
            let mut trace = self.drive_in_conversation(&question, &events).await?;
            if let Err(error) = self.traces.save(&trace).await {
                trace.reply.warn_unrecorded(&error);
            }
            events(Event::Answered(&trace));
            Ok(trace)
        })
        .await
    }

    /// The caller keeps the conversation, since no trace does.
    pub async fn ask_unrecorded(
        self: Arc<Self>,
        question: Question,
        conversation: Vec<Turn>,
        events: Events,
    ) -> Result<Trace> {
        on_own_thread(async move { self.drive(&question, conversation, &[], &events).await }).await
    }

    /// Asks the question of `recorded` again. No model is called: each stage gets the replies that it got then.
    /// The new trace is not recorded.
    pub async fn replay(
        self: Arc<Self>,
        question: Question,
        recorded: Arc<Trace>,
        events: Events,
    ) -> Result<Trace> {
        on_own_thread(async move {
            let conversation =
                self.traces.earlier_turns(&recorded.session_id, Some(&recorded.trace_id)).await?;
            self.drive(&question, conversation, &recorded.stages, &events).await
        })
        .await
    }

    async fn drive_in_conversation(&self, question: &Question, events: &Events) -> Result<Trace> {
        let earlier = match &question.session_id {
            Some(session_id) => self.traces.earlier_turns(session_id, None).await,
            None => Ok(Vec::new()),
        };
        let warning = earlier.as_ref().err().map(|error| format!("earlier questions were not read: {error}"));
        let mut trace = self.drive(question, earlier.unwrap_or_default(), &[], events).await?;
        trace.reply.warnings.extend(warning);
        Ok(trace)
    }

    /// Stages with no endpoint take their model's replies from `recorded`.
    async fn drive(
        &self,
        question: &Question,
        conversation: Vec<Turn>,
        recorded: &[StageRecord],
        events: &Events,
    ) -> Result<Trace> {
        let Question { corpus, preset, .. } = question;
        let started = Instant::now();
        let timestamp = format!("{:.3}", jiff::Timestamp::now());
        let SurveyedQuestion { text, search_text, survey } =
            corpus.survey(question.text.clone(), conversation.clone(), self.secrets).await?;
        let names = corpus.repositories().iter().map(|opened| opened.name().to_owned()).collect();
        let mut lookups = Lookups::new(corpus.clone(), search_text, self.secrets);
        if let Some(program) = &preset.graph {
            lookups = lookups.with_graph(program.clone(), preset.preset.graph.project.clone());
        }
        let lookups = Arc::new(lookups);
        let providers = Arc::new(Providers::default());

        let mut run = Run::new(preset.preset.clone(), &text, names, conversation, survey);
        let mut ledger = Ledger::default();
        while let Some(task) = run.next(&ledger) {
            let model = self.start_stage(&task, preset, recorded, &providers, events).await;
            let services = Arc::new(StageServices {
                stage: task.stage.name.clone(),
                role: task.stage.role,
                lookups: lookups.clone(),
                model,
                events: events.clone(),
            });
            let agent = match preset.agents.get(&task.stage.name).filter(|_| !task.stands_in) {
                Some(agent) => agent.clone(),
                None => self.components.built_in_agent(task.stage.role)?,
            };
            let stage_started = Instant::now();
            let (outcome, broker) =
                agent.run(&task, Broker::new(task.permit.clone(), ledger), services).await;
            let usage;
            (ledger, usage) = broker.close();
            announce(run.report(task, outcome, usage, elapsed_ms(stage_started), &ledger), &ledger, events);
        }

        let draft = Draft::new(run.finish(), ledger);
        let unknown = unknown_names(corpus, draft.unfamiliar_names())?;
        let heading = Heading {
            trace_id: Uuid::new_v4().to_string(),
            session_id: question.session_id.clone().unwrap_or_else(|| Uuid::new_v4().to_string()),
            timestamp,
            preset_reference: preset.reference.clone(),
            total_ms: elapsed_ms(started),
            warnings: corpus.notes(),
        };
        tracing::debug!(trace_id = heading.trace_id, ms = heading.total_ms, "answered");
        Ok(draft.conclude(heading, unknown))
    }

    /// Says that the stage is starting, and returns where its model calls go.
    async fn start_stage(
        &self,
        task: &Task,
        preset: &ReadyPreset,
        recorded: &[StageRecord],
        providers: &Arc<Providers>,
        events: &Events,
    ) -> StageModel {
        let stage = &task.stage.name;
        let endpoint = preset.endpoints.get(stage).filter(|_| task.stage.model.is_some());
        let model = endpoint.map(provider::label);
        tracing::debug!(stage, model, "starting a stage");
        events(Event::StageStarted { stage, model: model.as_deref() });
        if let Some((endpoint, model)) = endpoint.zip(task.stage.model.as_ref()) {
            let endpoint = Box::new(providers.prepare(self.http.as_ref(), endpoint, model).await);
            let transport =
                StageTransport { http: self.http.clone(), stage: stage.clone(), events: events.clone() };
            return StageModel::Live { endpoint, transport, providers: providers.clone() };
        }
        let runs = recorded.iter().filter(|run| run.name == *stage && run.round == task.case.stage.round);
        StageModel::Recorded(Mutex::new(runs.flat_map(|run| run.usage.model_calls.clone()).collect()))
    }
}

/// Tells of a stage that has ended, and of the evidence that it chose.
fn announce(record: &StageRecord, ledger: &Ledger, events: &Events) {
    // A stage's error is an agent's or a model's own text, and may quote the source. It is in the trace.
    tracing::debug!(
        stage = record.name,
        ms = record.latency_ms,
        failed = record.error.is_some(),
        "finished a stage"
    );
    events(Event::StageFinished {
        stage: &record.name,
        latency_ms: record.latency_ms,
        error: record.error.as_deref(),
    });
    if let Some(Contribution::Findings(findings)) = &record.output {
        let handed_on = findings.handed_on();
        let is_chosen = |evidence: &&Evidence| {
            evidence.kind != DIFF && handed_on.iter().any(|selection| selection.id == evidence.id)
        };
        events(Event::Evidence(&ledger.evidence.iter().filter(is_chosen).collect::<Vec<_>>()));
    }
}

struct StageServices {
    stage: String,
    role: Role,
    events: Events,
    lookups: Arc<Lookups>,
    model: StageModel,
}

#[async_trait]
impl Services for StageServices {
    fn budget(&self) -> TokenBudget {
        self.model.budget()
    }

    async fn complete(&self, prompt: Prompt) -> ModelCall {
        self.model.complete(prompt).await
    }

    async fn converse(&self, dialogue: Dialogue) -> ModelCall {
        let is_shown = dialogue.is_answer && dialogue.tools.is_empty() && self.role == Role::Synthesiser;
        self.model.converse(dialogue, is_shown.then_some(&self.events)).await
    }

    fn announce(&self, look_up: &LookUp) {
        (self.events)(Event::LookedUp { stage: &self.stage, look_up });
    }

    async fn look_up(&self, lookup: Lookup) -> Result<Value, String> {
        self.lookups.answer(lookup).await
    }
}
