//! What passes between the parts of the Spin edge, and between the edge and its native host.
//!
//! An edge and its host are deployed apart, so what they exchange may gain fields and lose none.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::capability::Lookup;
use crate::preset::Model;
use crate::trace::Usage;
use crate::types::{CaseFile, Contribution};
use crate::{Ledger, Permit, Survey};

/// How many plugins an edge can hold. `components/spin/edge/wit` has an import for each.
pub const PLUGIN_SLOTS: usize = 8;
/// Where a bundle is, beside `spin.toml` and in the files that Spin mounts.
pub const BUNDLE_FOLDER: &str = "bundle";

/// The body of `POST /api/evidence/open`.
#[derive(Serialize, Deserialize)]
pub struct OpenQuestion {
    pub question: String,
    pub repo_names: Vec<String>,
    /// The earlier question that a follow-up would take its subject from.
    pub earlier: Option<String>,
    /// A tag, a branch or a commit to answer about.
    pub rev: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct OpenedQuestion {
    /// With any secret masked.
    pub question: String,
    pub survey: Survey,
    pub pin: LeasedSnapshots,
    /// The revision that was opened. A host of the first release ignores the one that is asked for.
    pub rev: Option<String>,
}

/// Names the snapshots that a question reads, so that it reads the same ones to its end.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LeasedSnapshots {
    /// Each repository's name, and the fingerprint of its snapshot.
    pub snapshots: Vec<(String, String)>,
    /// What the question is searched by.
    pub search_text: String,
}

/// The body of `POST /api/evidence/look-up`.
#[derive(Serialize, Deserialize)]
pub struct LookupRequest {
    pub pin: LeasedSnapshots,
    /// Its evidence goes without its content, which the host has.
    pub lookup: Lookup,
}

#[derive(Serialize, Deserialize)]
pub struct LookedUp {
    pub value: Value,
    /// For the agent, in place of a value.
    pub error: Option<String>,
    pub warnings: Vec<String>,
}

/// What an edge was built with.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    /// Whether it carries its repositories, and has no host.
    pub has_bundle: bool,
    /// `None` leaves it to whether a provider is chosen.
    pub default: Option<String>,
    pub presets: Vec<EdgePreset>,
}

#[derive(Serialize, Deserialize)]
pub struct EdgePreset {
    pub name: String,
    pub text: String,
    /// The name of each stage that is a plugin, and its slot.
    pub slots: Vec<(String, usize)>,
}

/// What the edge tells its broker before a stage runs.
#[derive(Serialize, Deserialize)]
pub struct Briefing {
    pub permit: Permit,
    pub model: Option<Model>,
}

/// What the broker tells the edge afterwards.
#[derive(Serialize, Deserialize)]
pub struct Debriefing {
    pub ledger: Ledger,
    pub usage: Usage,
    /// Why the stage's contribution does not count.
    pub stopped: Option<String>,
    /// The status and message that end the question, because the host failed it.
    pub failure: Option<(u16, String)>,
    pub warnings: Vec<String>,
}

/// Asks the application's private component to run a plugin's stage, so that a trap ends only that request.
#[derive(Serialize, Deserialize)]
pub struct StageRequest {
    pub preset: String,
    pub stage: String,
    pub case: CaseFile,
    pub briefing: Briefing,
    pub pin: LeasedSnapshots,
    pub ledger: Ledger,
}

#[derive(Serialize, Deserialize)]
pub struct StageReply {
    pub outcome: Result<Contribution, String>,
    pub debriefing: Debriefing,
}

/// What a bundle makes of the call of an MCP tool.
#[derive(Serialize, Deserialize)]
pub enum ToolOutcome {
    Text(String),
    /// The body of a `/api/query`, since only the edge can run agents.
    Ask(Value),
}
