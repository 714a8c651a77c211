//! Each thing that a user can do, defined once: its request, its reply, its errors and who may call it.
//!
//! A front end parses its input into a request, passes that to [`Context::call`], and renders the reply or the
//! [`Fault`]. Where an operation's request or reply has a serde form, that is its JSON on every front end.

pub mod ask;
mod context;
pub mod evidence;
pub mod graph;
pub mod history;
pub mod jobs;
pub mod presets;
pub mod read;
pub mod repositories;
mod scope;
pub mod search;
pub mod traces;

pub use context::{Caller, Context, Lanes, Operation, Permission};
pub use inquest_engine::{Event, Events, Fault, FaultKind, Origin};
pub use scope::Scope;
