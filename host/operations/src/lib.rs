//! Each thing that a user can do, defined once: its request, its reply, its errors and who may call it.
//!
//! A front end parses its input into a request, passes that to [`Context::call`], and renders the reply or the
//! [`Fault`].

pub mod ask;
mod context;
pub mod drawing;
pub mod evidence;
pub mod explore;
pub mod graph;
pub mod grep;
pub mod history;
pub mod jobs;
pub mod map;
pub mod presets;
pub mod read;
pub mod repositories;
pub mod review;
mod scope;
pub mod search;
mod sources;
pub mod traces;
pub mod why;

pub use context::{Caller, Context, Operation, Permission, ServerLimits};
pub use inquest_engine::{Event, Events, Fault, FaultKind, Origin};
pub use scope::Scope;
pub use sources::Sources;
