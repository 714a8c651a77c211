//! Provider dialects, budgets and retries, apart from any transport.
//!
//! This crate does no I/O and reads no clock, so that it also compiles to WebAssembly. The caller supplies a
//! [`Transport`], makes an [`Endpoint`] from the user's settings, and calls [`complete`] or [`converse`].

mod address;
mod advice;
mod budget;
mod check;
mod completion;
mod context;
mod conversation;
mod dialect;
mod endpoint;
mod exchange;
mod fault;
mod lessons;
mod live;
mod outcome;
mod provider;
mod reply;
mod retries;
mod schema;
mod secret;
mod setting;
mod shape;
mod tools;
mod transport;

pub use budget::{Budget, estimate_tokens};
pub use check::check;
pub use completion::{Request, complete};
pub use context::with_whole_context;
pub use conversation::{Conversation, converse};
pub use endpoint::{Endpoint, ProviderSettings, SetupError};
pub use live::{Heard, Listener};
pub use outcome::{Attempt, Completion, Error};
pub use provider::{Provider, UnknownProvider};
pub use secret::Secret;
pub use tools::{Round, Said, Tool, ToolCall};
pub use transport::{HttpRequest, HttpResponse, Method, Retry, Transport, TransportError};
