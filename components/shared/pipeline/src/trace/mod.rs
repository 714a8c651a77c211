//! The record of how a question was answered.

mod changes;
mod outputs;
mod summary;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use changes::Change;
pub use outputs::*;
pub use summary::TraceSummary;

use crate::preset::{Formula, Role, Stage};
use crate::reply::Reply;
use crate::types::{CaseFile, Contribution, LogLevel, ModelError, Prompt, TokenBudget};
use crate::{Finished, Ledger};

/// What only the host knows about a question.
#[derive(Default)]
pub struct Heading {
    pub trace_id: String,
    pub session_id: String,
    /// RFC 3339.
    pub timestamp: String,
    /// The preset's name or the absolute path of its file, for a replay.
    pub preset_reference: String,
    pub total_ms: u64,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Trace {
    pub trace_id: String,
    pub session_id: String,
    pub question: String,
    /// The first of `reply.repositories`.
    pub repo_name: String,
    pub confidence: f64,
    pub confidence_label: String,
    pub timestamp: String,
    pub preset_reference: String,
    /// By stage, with all of its runs added up, and `total`.
    pub latency_ms: BTreeMap<String, u64>,
    pub navigator_output: NavigatorOutput,
    pub analyst_output: AnalystOutput,
    pub critic_output: CriticOutput,
    pub synthesiser_output: SynthesiserOutput,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub stages: Vec<StageRecord>,
    /// What the ids in `stages` stand for.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub ledger: Ledger,
    pub reply: Reply,
}

/// One run of one stage.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StageRecord {
    pub name: String,
    pub role: Role,
    /// The built-in agent's name or the plugin's path.
    pub component: String,
    pub round: u32,
    /// Whether this is the built-in agent taking the place of a stage that failed.
    pub stands_in: bool,
    pub latency_ms: u64,
    /// What it was shown, less the evidence's content, which the ledger holds once.
    pub input: CaseFile,
    pub output: Option<Contribution>,
    pub error: Option<String>,
    #[serde(flatten)]
    pub usage: Usage,
}

impl StageRecord {
    pub(crate) fn new(
        stage: &Stage,
        mut input: CaseFile,
        stands_in: bool,
        outcome: Result<Contribution, String>,
        usage: Usage,
        latency_ms: u64,
    ) -> Self {
        input.evidence.iter_mut().for_each(|evidence| evidence.content = None);
        Self {
            name: stage.name.clone(),
            role: stage.role,
            component: stage.component_name(),
            round: input.stage.round,
            stands_in,
            latency_ms,
            input,
            // A component chooses its own error, which could be as large as its memory.
            error: outcome.as_ref().err().map(|error| error[..error.floor_char_boundary(2_000)].to_owned()),
            output: outcome.ok(),
            usage,
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.component == self.role.to_string()
    }

    pub(crate) fn model_that_replied(&self) -> Option<String> {
        self.usage.model_calls.iter().find(|call| call.reply.is_some()).map(|call| call.model.clone())
    }
}

/// What a stage did through its capabilities.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub calls: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub model_calls: Vec<ModelCall>,
    pub logs: Vec<LogLine>,
    pub dropped_logs: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelCall {
    /// `provider/model`.
    pub model: String,
    pub budget: TokenBudget,
    pub prompt: Prompt,
    /// What the stage was given back: one of these two.
    pub reply: Option<String>,
    pub error: Option<ModelError>,
    /// Each request that it took, retries and repairs included.
    pub attempts: Vec<Attempt>,
    pub input_tokens: u32,
    pub output_tokens: u32,
    pub latency_ms: u64,
}

impl ModelCall {
    /// A call that has not been made yet.
    pub fn new(model: String, budget: TokenBudget, prompt: Prompt) -> Self {
        let attempts = Vec::new();
        Self {
            model,
            budget,
            prompt,
            reply: None,
            error: None,
            attempts,
            input_tokens: 0,
            output_tokens: 0,
            latency_ms: 0,
        }
    }

    /// The same call, failed for want of a model.
    pub fn unavailable(self, reason: String) -> Self {
        Self { error: Some(ModelError::Unavailable(reason)), ..self }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub status: Option<u16>,
    pub raw_reply: String,
    pub note: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogLine {
    pub level: LogLevel,
    pub message: String,
}

impl Trace {
    pub(crate) fn new(heading: Heading, run: Finished, ledger: Ledger, reply: Reply) -> Self {
        let mut latency_ms = BTreeMap::from(Role::BUILT_IN.map(|role| (role.to_string(), 0)));
        for stage in &run.stages {
            *latency_ms.entry(stage.name.clone()).or_default() += stage.latency_ms;
        }
        latency_ms.insert("total".to_owned(), heading.total_ms);
        let synthesiser_output = run.case.synthesis.as_ref().map(|_| SynthesiserOutput {
            answer: reply.answer.clone(),
            cited_files: reply.cited_files.clone(),
            known_gaps: reply.known_gaps.clone(),
        });
        let (mut analyst_output, mut critic_output) =
            (analyst_output(&run, &ledger), critic_output(&run.stages));
        // A stand-in's figures do not count in `classic`, whose formula must hold on these two fields.
        if let (Formula::Classic, [hint, adjustment]) =
            (run.preset.formula, reply.confidence_terms.as_slice())
        {
            (analyst_output.confidence_hint, critic_output.confidence_adjustment) =
                (hint.value, adjustment.value);
        }
        Self {
            trace_id: heading.trace_id,
            session_id: heading.session_id,
            question: reply.question.clone(),
            repo_name: reply.repositories.first().cloned().unwrap_or_default(),
            confidence: reply.confidence,
            confidence_label: reply.confidence_label.clone(),
            timestamp: heading.timestamp,
            preset_reference: heading.preset_reference,
            latency_ms,
            navigator_output: navigator_output(&run, &ledger),
            analyst_output,
            critic_output,
            synthesiser_output: synthesiser_output.unwrap_or_default(),
            stages: run.stages,
            ledger,
            reply,
        }
    }
}
