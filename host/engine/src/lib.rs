//! Joins the index, the runtime and the store into the parts that operations are made of.
//!
//! An [`Engine`] is a few parts, each of which owns its state. It prints nothing: it tells a caller of progress
//! through [`Event`]s, and the operator through `tracing`.

mod asking;
mod background;
mod bundle;
mod components;
mod corpus;
mod database;
pub mod doctor;
mod engine;
mod event;
mod graph;
mod lanes;
mod past;
mod presets;
mod queue;
mod repositories;
pub mod review;
mod settings;
mod threads;
mod traces;

pub use asking::{Asking, Lookups, Question};
pub use bundle::write_bundle;
pub use components::Components;
pub use corpus::Corpus;
pub use engine::Engine;
pub use event::{Event, Events, silence};
pub use graph::{CodeGraph, answer_from_map, is_answered_by_map, projects_from_map};
pub use inquest_corpus::{Fault, FaultKind, Origin, SurveyedQuestion, check_question};
pub use inquest_git::Remote;
pub use inquest_history::Permalinks;
pub use inquest_index::{Query, Signal, Summary};
pub use inquest_store::{Conversation, ConversationFilter, Job, JobState, LastRefresh, Repository};
pub use inquest_vectors::Filled;
pub use lanes::{Lane, Slot};
pub use past::How;
pub use presets::{PresetSource, Presets, ReadyPreset};
pub use queue::{IfAdded, JobQueue, Source};
pub use repositories::{Leases, OpenRepository, RefreshLoad, Repositories, Status, at_revision};
pub use settings::{Overrides, Settings, parsed, read_text, variable};
pub use threads::{blocking, stop_all_work};
pub use traces::{Pruned, Traces};
