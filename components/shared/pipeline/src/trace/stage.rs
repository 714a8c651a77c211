//! The record of one run of one stage.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::conversation::{Dialogue, ToolCall};
use crate::preset::{Role, Stage};
use crate::types::{CaseFile, Contribution, LogLevel, ModelError, Prompt, TokenBudget};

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub look_ups: Vec<LookUp>,
    pub logs: Vec<LogLine>,
    pub dropped_logs: u32,
    /// What it says that it achieved.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub achieved: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelCall {
    /// `provider/model`.
    pub model: String,
    pub budget: TokenBudget,
    /// Of a conversation, only what is new since the turn before.
    pub prompt: Prompt,
    /// What the stage was given back: one of these two.
    pub reply: Option<String>,
    pub error: Option<ModelError>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    /// The turn in the provider's own form, on its way to the agent.
    #[serde(skip)]
    pub verbatim: String,
    /// Each request that it took, retries and repairs included.
    pub attempts: Vec<Attempt>,
    pub input_tokens: u32,
    /// The part of the input that the provider read from its cache.
    #[serde(default)]
    pub cached_tokens: u32,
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
            tool_calls: Vec::new(),
            verbatim: String::new(),
            attempts,
            input_tokens: 0,
            cached_tokens: 0,
            output_tokens: 0,
            latency_ms: 0,
        }
    }

    /// What a dialogue adds to its earlier turns, as a prompt. The first turn has the tools for its schema.
    pub fn new_part_of(dialogue: &Dialogue) -> Prompt {
        let max_output_tokens = Some(dialogue.max_output_tokens);
        if let Some(last) = dialogue.rounds.last() {
            return Prompt {
                system: String::new(),
                user: last.results.join("\n\n"),
                schema: None,
                max_output_tokens,
            };
        }
        let schema = (!dialogue.tools.is_empty()).then(|| serde_json::json!(dialogue.tools).to_string());
        Prompt { system: dialogue.system.clone(), user: dialogue.user.clone(), schema, max_output_tokens }
    }

    /// What the stage is given back.
    pub(crate) fn outcome(&self) -> Result<String, ModelError> {
        let error = || self.error.clone().unwrap_or_else(|| ModelError::BadReply("no reply".to_owned()));
        self.reply.clone().ok_or_else(error)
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

/// Something that a stage says it has looked up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LookUp {
    pub tool: String,
    pub target: String,
    pub summary: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogLine {
    pub level: LogLevel,
    pub message: String,
}
