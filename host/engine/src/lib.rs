//! Joins the index, the runtime and the store into the parts that operations are made of.
//!
//! An [`Engine`] is a few parts, each of which owns its state. It prints nothing: it tells a caller of progress
//! through [`Event`]s, and the operator through `tracing`.

mod asking;
mod background;
mod components;
mod corpus;
mod database;
pub mod doctor;
mod engine;
mod event;
mod excerpt;
pub mod explore;
mod fault;
mod graph;
mod lanes;
mod origin;
mod past;
mod presets;
mod queue;
mod repositories;
pub mod review;
mod settings;
mod threads;
mod traces;

pub use asking::{Asking, Lookups, Question, SurveyedQuestion, check_question};
pub use components::Components;
pub use corpus::{Corpus, Found, MapPage, Maps, grep, provenance};
pub use engine::Engine;
pub use event::{Event, Events, silence};
pub use excerpt::Excerpts;
pub use fault::{Fault, FaultKind};
pub use graph::{CodeGraph, answer_from_map, is_answered_by_map, projects_from_map};
pub use inquest_git::Remote;
pub use inquest_history::Permalinks;
pub use inquest_index::{Query, Signal, Summary};
pub use inquest_store::{Conversation, ConversationFilter, Job, JobState, LastRefresh, Repository};
pub use inquest_vectors::Filled;
pub use lanes::{Lane, Slot};
pub use origin::Origin;
pub use past::How;
pub use presets::{PresetSource, Presets, ReadyPreset};
pub use queue::{IfAdded, JobQueue, Source};
pub use repositories::{Leases, Lines, OpenRepository, RefreshLoad, Repositories, Status, at_revision};
pub use settings::{Overrides, Settings, parsed, read_text, variable};
pub use threads::{blocking, stop_all_work};
pub use traces::{Pruned, Traces};
