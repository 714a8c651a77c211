//! Drives a question through its preset.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use inquest_index::{Secrets, mask_secrets};
use inquest_pipeline::capability::provider::{self, Providers};
use inquest_pipeline::reply::Draft;
use inquest_pipeline::trace::{Heading, StageRecord, Trace};
use inquest_pipeline::types::{Contribution, Evidence, Turn};
use inquest_pipeline::{Broker, Ledger, Run, Survey, Task};
use uuid::Uuid;

use crate::models::StageModel;
use crate::services::StageServices;
use crate::{Corpus, Engine, Event, Events, ReadyPreset, blocking};

pub struct Question<'a> {
    pub text: &'a str,
    pub corpus: &'a Arc<Corpus>,
    pub preset: &'a ReadyPreset,
    /// Continues that conversation, or starts one under that id.
    pub session_id: Option<&'a str>,
}

/// A question as its stages get it.
pub(crate) struct Surveyed {
    pub text: String,
    pub search_text: String,
    pub survey: Survey,
}

pub(crate) fn elapsed_ms(since: Instant) -> u64 {
    u64::try_from(since.elapsed().as_millis()).unwrap_or(u64::MAX)
}

impl Engine {
    /// Answers a question and records its trace, which holds the reply. Dropping the future cancels it.
    pub async fn ask(&self, question: &Question<'_>, events: &Events) -> Result<Trace> {
        let mut trace = self.ask_unrecorded(question, events).await?;
        if let Err(error) = self.0.store.save_trace(&trace).await {
            trace.reply.warn_unrecorded(&error);
        }
        Ok(trace)
    }

    pub async fn ask_unrecorded(&self, question: &Question<'_>, events: &Events) -> Result<Trace> {
        let earlier = match question.session_id {
            Some(session_id) => self.0.store.conversation(session_id, None).await,
            None => Ok(Vec::new()),
        };
        let warning = earlier.as_ref().err().map(|error| format!("earlier questions were not read: {error}"));
        let mut trace = self.drive(question, earlier.unwrap_or_default(), &[], events).await?;
        trace.reply.warnings.extend(warning);
        Ok(trace)
    }

    /// Stages with no endpoint take their model's replies from `recorded`.
    pub(crate) async fn drive(
        &self,
        question: &Question<'_>,
        conversation: Vec<Turn>,
        recorded: &[StageRecord],
        events: &Events,
    ) -> Result<Trace> {
        let Question { text, corpus, preset, session_id } = *question;
        let (started, timestamp) = (Instant::now(), format!("{:.3}", jiff::Timestamp::now()));
        let secrets = self.settings().secrets;
        let Surveyed { text, search_text, survey } = self.survey(text, &conversation, corpus).await?;
        let repositories = corpus.repositories().map(|opened| opened.repository.name.clone()).collect();

        let mut run = Run::new(preset.preset.clone(), &text, repositories, conversation, survey);
        let (mut ledger, providers) = (Ledger::default(), Arc::<Providers>::default());
        let graph = preset
            .graph
            .clone()
            .map(|graph| self.question_graph(graph, preset.preset.graph.project.clone(), corpus));
        while let Some(task) = run.next(&ledger) {
            let model = self.model_for(&task, preset, recorded, &providers, events);
            let services = Arc::new(StageServices {
                corpus: corpus.clone(),
                search_text: search_text.clone(),
                secrets,
                model,
                graph: graph.clone(),
            });
            let agent = match preset.agents.get(&task.stage.name).filter(|_| !task.stands_in) {
                Some(agent) => agent.clone(),
                None => self.runtime()?.built_in_agent(task.stage.role)?,
            };
            let stage_started = Instant::now();
            let (outcome, broker) =
                agent.run(&task, Broker::new(task.permit.clone(), ledger), services).await;
            let usage;
            (ledger, usage) = broker.close();
            announce(run.report(task, outcome, usage, elapsed_ms(stage_started), &ledger), &ledger, events);
        }

        let draft = Draft::new(run.finish(), ledger);
        let unknown_names = corpus.unknown(draft.unfamiliar_names())?;
        let heading = Heading {
            trace_id: Uuid::new_v4().to_string(),
            session_id: session_id.map_or_else(|| Uuid::new_v4().to_string(), str::to_owned),
            timestamp,
            preset_reference: preset.reference.clone(),
            total_ms: elapsed_ms(started),
            warnings: corpus.notes(),
        };
        Ok(draft.conclude(heading, unknown_names))
    }

    pub(crate) async fn survey(
        &self,
        text: &str,
        conversation: &[Turn],
        corpus: &Arc<Corpus>,
    ) -> Result<Surveyed> {
        Corpus::check_question(text)?;
        let text = match self.settings().secrets {
            Secrets::Hide => mask_secrets(text.trim()),
            Secrets::Keep => text.trim().to_owned(),
        };
        let search_text = inquest_pipeline::search_text(&text, conversation);
        let (corpus, subject) = (corpus.clone(), search_text.clone());
        Ok(Surveyed { text, search_text, survey: blocking(move || corpus.survey(&subject)).await? })
    }

    /// Also says that the stage is starting, and on what.
    fn model_for(
        &self,
        task: &Task,
        preset: &ReadyPreset,
        recorded: &[StageRecord],
        providers: &Arc<Providers>,
        events: &Events,
    ) -> StageModel {
        let stage = &task.stage.name;
        let endpoint = preset.endpoints.get(stage).filter(|_| task.stage.model.is_some());
        events(Event::StageStarted { stage, model: endpoint.map(provider::label).as_deref() });
        match endpoint {
            Some(endpoint) => StageModel::Live {
                endpoint: Box::new(endpoint.clone()),
                http: self.0.http.clone(),
                providers: providers.clone(),
            },
            None => {
                let runs =
                    recorded.iter().filter(|run| run.name == *stage && run.round == task.case.stage.round);
                StageModel::Recorded(Mutex::new(runs.flat_map(|run| run.usage.model_calls.clone()).collect()))
            }
        }
    }
}

fn announce(record: &StageRecord, ledger: &Ledger, events: &Events) {
    events(Event::StageFinished {
        stage: &record.name,
        latency_ms: record.latency_ms,
        error: record.error.as_deref(),
    });
    if let Some(Contribution::Findings(findings)) = &record.output {
        let chosen =
            |evidence: &&Evidence| findings.selections.iter().any(|selection| selection.id == evidence.id);
        events(Event::Evidence(&ledger.evidence.iter().filter(chosen).collect::<Vec<_>>()));
    }
}
