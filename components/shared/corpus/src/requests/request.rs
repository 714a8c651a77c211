//! What every request has.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Clock;

use super::scope::Scope;
use crate::corpus::Corpus;
use crate::fault::Fault;
use crate::origin::Origin;

pub trait Request {
    type Reply;
    /// Whether it may wait on git.
    const READS_HISTORY: bool = false;

    fn scope(&self) -> &Scope;

    /// Refuses what cannot be answered, before any repository is opened.
    fn check(&self, _origin: Origin) -> Result<(), Fault> {
        Ok(())
    }

    /// The corpus holds the repositories of its scope.
    fn answer(self, corpus: &Corpus, origin: Origin, clock: &Arc<dyn Clock>) -> Result<Self::Reply>;
}
