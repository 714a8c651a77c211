//! What the engine says while it works.

use std::sync::Arc;

use inquest_models::Retry;
use inquest_pipeline::trace::{LookUp, Trace};
use inquest_pipeline::types::Evidence;

/// Called from any thread, so it should return quickly.
pub type Events = Arc<dyn Fn(Event<'_>) + Send + Sync>;

/// For a caller who shows no progress.
pub fn silence() -> Events {
    Arc::new(|_| {})
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A line of git's progress while it clones or fetches.
    Cloning(&'a str),
    Indexing {
        repository: &'a str,
        done: usize,
        total: usize,
    },
    Downloading {
        bytes: u64,
        total: Option<u64>,
    },
    Embedding {
        done: usize,
        total: usize,
    },
    /// The graph over a large segment of vectors is being built.
    Linking {
        vectors: usize,
    },
    StageStarted {
        stage: &'a str,
        model: Option<&'a str>,
    },
    /// What a navigator has just added to the case.
    Evidence(&'a [&'a Evidence]),
    /// A request to the stage's provider has failed, and will be sent again.
    Retrying {
        stage: &'a str,
        retry: Retry<'a>,
    },
    LookedUp {
        stage: &'a str,
        look_up: &'a LookUp,
    },
    /// The next words of the answer, whose markers are not settled yet. On a restart, those before do not count.
    AnswerText {
        text: &'a str,
        is_restart: bool,
    },
    StageFinished {
        stage: &'a str,
        latency_ms: u64,
        error: Option<&'a str>,
    },
    /// A question has been answered, and its trace recorded if it could be.
    Answered(&'a Trace),
}
