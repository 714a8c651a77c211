//! What an Inquest agent is written with. The built-in agents use nothing else.
//!
//! ```ignore
//! use inquest_sdk::{Agent, CaseFile, Contribution, Critique, Host};
//!
//! struct Lenient;
//!
//! impl Agent for Lenient {
//!     fn run(case: &CaseFile, _: &impl Host) -> Result<Contribution, String> {
//!         let summary = format!("{} pieces of evidence will do.", case.evidence.len());
//!         Ok(Contribution::Critique(Critique { summary, ..Critique::default() }))
//!     }
//! }
//!
//! inquest_sdk::export_agent!(Lenient);
//! ```

mod agent;
#[doc(hidden)]
pub mod bindings;
mod case;
pub mod chunker;
pub mod dossier;
#[cfg(not(target_family = "wasm"))]
mod fake;
mod host;
mod model;
pub mod schema;
mod text;
pub mod words;

pub use agent::Agent;
pub use case::{Case, Intent, short_name};
#[cfg(not(target_family = "wasm"))]
pub use fake::FakeHost;
pub use host::{Host, Sandbox};
pub use inquest_contract::types::*;
pub use inquest_contract::{Matches, Pattern, Span, conversation, history, map};
pub use inquest_question::{Kind as QuestionKind, Past, Reading};
pub use model::{Ask, Depth, Pack, with_instructions, write_answer};
pub use text::{clip, compact_lines, estimate_tokens, listed_path};
pub use {serde, serde_json};
