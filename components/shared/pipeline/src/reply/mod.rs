//! The [`Answer`] to a question, which `ask --json` prints and a trace stores as its `reply`.

mod claims;
mod compose;
mod prose;
mod shape;
mod usage;

use serde::{Deserialize, Serialize};

pub use compose::Draft;
pub use shape::{Entry, Person};
pub use usage::ModelUsage;

use crate::confidence::Term;
use crate::types::{self, ChallengeKind, Severity};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Reply))]
pub struct Answer {
    pub session_id: String,
    pub question: String,
    /// What it was answered as, such as `value`, `flow` or `callers`.
    pub kind: String,
    /// Of an answer that no model wrote: its first sentences, which the quotes follow. Otherwise empty.
    pub lead: String,
    /// Of a flow: which step leads to which.
    pub links: Vec<Link>,
    /// The steps of a flow or the members of a list, in order.
    pub entries: Vec<Entry>,
    /// Of a question about people. Whoever knows the code best now comes first.
    pub people: Vec<Person>,
    /// Prose in which `[2]` refers to the claim numbered 2, and `[?]` to none.
    pub answer: String,
    pub confidence: f64,
    pub confidence_label: String,
    pub known_gaps: Vec<String>,
    pub trace_id: String,
    pub cited_files: Vec<CitedFile>,
    /// False means "not found here".
    pub found: bool,
    pub preset: String,
    pub claims: Vec<Claim>,
    pub confidence_terms: Vec<Term>,
    pub commits: Vec<Commit>,
    pub repositories: Vec<String>,
    /// For each of those, what tells it from a later repository of the same name.
    pub repository_ids: Vec<String>,
    /// The models that replied, as `provider/model`. Empty if none did.
    pub models: Vec<String>,
    pub usage: ModelUsage,
    /// Whether the answer is quotes that were picked and arranged with no model.
    pub extractive: bool,
    /// Whether a stage failed, so that this is the best that was left.
    pub degraded: bool,
    pub failures: Vec<Failure>,
    /// Words of the question that appear nowhere in the indexed files.
    pub absent_words: Vec<String>,
    /// Identifiers and paths in the answer that are in neither the evidence nor the repository.
    pub unknown_names: Vec<String>,
    /// The critic's high challenges that the answer leaves out.
    pub open_challenges: Vec<Challenge>,
    /// Anything else that a reader should know, such as a stale index.
    pub warnings: Vec<String>,
}

impl Answer {
    const UNRECORDED: &str = "this answer was not recorded";

    pub fn warn_unrecorded(&mut self, cause: &impl std::fmt::Display) {
        self.warnings.push(format!("{}: {cause}", Self::UNRECORDED));
    }

    /// Whether `trace_id` leads to a trace.
    pub fn is_recorded(&self) -> bool {
        !self.warnings.iter().any(|warning| warning.starts_with(Self::UNRECORDED))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Link {
    pub from: String,
    pub to: String,
    /// False for a call that is only possible, and for one of the methods that override another.
    pub is_certain: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CitedFile {
    pub file_path: String,
    pub chunk_name: String,
    /// Such as `32-66`: the quote's lines if it is verified, and otherwise the chunk's.
    pub lines: String,
    pub contribution: String,
    pub quote: String,
    pub verified: bool,
    pub repo_name: String,
}

/// A statement that the answer rests on, after the host has checked its quote.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Claim {
    pub number: usize,
    pub text: String,
    pub heading: Option<String>,
    pub evidence_id: String,
    pub quote: String,
    /// The quote is where this says that it is. That is no proof that the claim is true.
    pub verified: bool,
    /// Why it is not verified, or why a verifier rejected it.
    pub problem: Option<String>,
    pub source: Option<Source>,
    /// The hash of the commit whose message or diff it quotes.
    pub commit: Option<String>,
    /// `possible` for a line that is tied to the subject by its name alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub certainty: Option<String>,
}

impl Claim {
    /// Whether two claims are shown together: under one heading, and from one definition or commit.
    pub fn belongs_with(&self, other: &Self) -> bool {
        let is_same_place = match (&self.source, &other.source) {
            (Some(a), Some(b)) => {
                (&a.repo_name, &a.file_path, &a.chunk_name) == (&b.repo_name, &b.file_path, &b.chunk_name)
            }
            _ => self.evidence_id == other.evidence_id,
        };
        is_same_place && self.heading == other.heading
    }
}

/// Where in the source a claim points.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Source {
    pub repo_name: String,
    pub file_path: String,
    pub language: String,
    pub chunk_name: String,
    pub chunk_start_line: u32,
    pub chunk_end_line: u32,
    /// The quote's lines if it is verified, and otherwise the chunk's.
    pub start_line: u32,
    pub end_line: u32,
    /// Those whole lines if it is verified, and otherwise empty.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Commit {
    pub hash: String,
    pub message: String,
    pub author: String,
    pub timestamp: String,
    pub files_changed: Vec<String>,
    pub repo_name: String,
}

impl From<&types::Commit> for Commit {
    fn from(commit: &types::Commit) -> Self {
        let types::Commit { hash, message, author, timestamp, files_changed, repository, .. } =
            commit.clone();
        Self { hash, message, author, timestamp, files_changed, repo_name: repository }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Challenge {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub challenge_type: ChallengeKind,
    pub description: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub severity: Severity,
    pub checkable_by: String,
}

impl From<&types::Challenge> for Challenge {
    fn from(challenge: &types::Challenge) -> Self {
        let types::Challenge { kind, description, severity, checkable_by } = challenge.clone();
        Self { challenge_type: kind, description, severity, checkable_by }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Failure {
    pub stage: String,
    pub cause: String,
}
