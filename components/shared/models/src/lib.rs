//! Provider dialects, budgets and retries, apart from any transport.
//!
//! This crate does no I/O and reads no clock, so that it also compiles to WebAssembly. The caller supplies a
//! [`Transport`], makes an [`Endpoint`] from the user's settings, and calls [`complete`].

mod address;
mod advice;
mod budget;
mod check;
mod completion;
mod dialect;
mod endpoint;
mod exchange;
mod fault;
mod outcome;
mod provider;
mod reply;
mod retries;
mod schema;
mod secret;
mod setting;
mod shape;
mod transport;

pub use budget::{Budget, estimate_tokens};
pub use check::check;
pub use completion::{Request, complete};
pub use endpoint::{Endpoint, ProviderSettings, SetupError};
pub use outcome::{Attempt, Completion, Error};
pub use provider::{Provider, UnknownProvider};
pub use secret::Secret;
pub use transport::{HttpRequest, HttpResponse, Method, Transport, TransportError};
