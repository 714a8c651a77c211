//! The traces that are waiting to be written.

use std::sync::Mutex;

use inquest_pipeline::trace::TraceSummary;
use tokio::sync::oneshot;

use crate::Error;

/// The traces that arrive while others are being written. They share the next commit, so that many
/// askers wait for the disk once.
#[derive(Default)]
pub(crate) struct Unsaved {
    pub waiting: Mutex<Vec<Waiting>>,
    pub writer: tokio::sync::Mutex<()>,
}

pub(crate) struct Waiting {
    pub summary: TraceSummary,
    pub answer: String,
    pub packed: Vec<u8>,
    pub saved: oneshot::Sender<Result<(), Error>>,
}
