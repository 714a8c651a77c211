//! A preset that has been read and checked.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::stage::Stage;
use crate::capability::Capability;

/// A preset that has been checked and can work.
#[derive(Clone, Debug)]
pub struct Preset {
    pub name: String,
    pub description: String,
    pub formula: Formula,
    pub stages: Vec<Stage>,
    pub repeat: Option<Loop>,
    pub graph: GraphTable,
}

impl Preset {
    /// The preset of a question that names none.
    pub fn default_name(has_provider: bool) -> &'static str {
        if has_provider { "standard" } else { "offline" }
    }

    pub fn uses_model(&self) -> bool {
        self.stages.iter().any(|stage| stage.model.is_some())
    }

    /// The first stage that needs the code graph.
    pub fn graph_stage(&self) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.capabilities.contains(&Capability::Graph))
    }
}

/// How to call the code graph's program. What it leaves out comes from the user's settings.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GraphTable {
    pub cli_path: Option<String>,
    pub project: Option<String>,
    pub timeout_ms: Option<NonZeroU32>,
    pub index_timeout_ms: Option<NonZeroU32>,
    pub max_chars: Option<NonZeroU32>,
}

/// How confidence is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Formula {
    /// The strength of the evidence, which everything else can only lower.
    #[default]
    Evidence,
    /// The analyst's hint plus the critic's adjustment.
    Classic,
}

/// Stages to run again when a critic names files that have not been read.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Places in `Preset::stages`.
    pub after: usize,
    pub stages: Vec<usize>,
    pub times: u32,
}
