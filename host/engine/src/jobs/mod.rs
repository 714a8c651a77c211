//! The work that a service does behind its requests.

/// What an engine keeps between calls.
#[derive(Default)]
pub(crate) struct State {}
