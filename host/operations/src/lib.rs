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
pub mod jobs;
pub mod presets;
pub mod repositories;
mod requests;
pub mod review;
mod scope;
mod sources;
pub mod traces;
pub mod why;

pub use context::{Caller, Context, Operation, Permission, ServerLimits};
pub use inquest_corpus::requests::{grep, history, map, read, search};
pub use inquest_engine::{Event, Events, Fault, FaultKind, Origin};
pub use scope::Scope;
pub use sources::Sources;
