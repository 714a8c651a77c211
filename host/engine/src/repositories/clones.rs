//! Keeps this host's clone and index of a URL at the commit that the database records.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use inquest_corpus::Fault;
use inquest_git::Limits;
use tokio::time::timeout;

use super::handle::{Handle, INDEX_WAIT, QUESTION_WAIT, Stored};
use super::open::OpenRepository;
use super::register::Register;
use super::target::Target;
use crate::event::Events;
use crate::queue::JobQueue;
use crate::threads::locked;

pub(crate) const STILL_FETCHING: &str = "it is still being fetched and indexed; ask again in a moment";
/// A fetch that failed is not tried again for every question.
const AFTER_FAILURE: Duration = Duration::from_secs(15);

/// One check of a registered URL.
pub(crate) struct CloneCheck {
    pub handle: Arc<Handle>,
    pub target: Target,
    pub register: Arc<Register>,
    pub jobs: Arc<JobQueue>,
    pub limits: Option<Limits>,
    pub events: Events,
}

/// An earlier snapshot, for when the one that is wanted cannot be had.
pub(crate) fn as_stale(mut earlier: OpenRepository, why: &str) -> OpenRepository {
    earlier.repository.commit = None;
    earlier.is_stale = true;
    earlier.notes.push(format!("the latest changes to {} may not be included: {why}", earlier.name()));
    earlier
}

impl CloneCheck {
    /// Opens the clone at its recorded commit. If that fails and there is an earlier index, it opens that one
    /// and says so.
    pub async fn run(mut self) -> Result<OpenRepository> {
        let earlier = match self.stored().await? {
            Some(stored) if self.is_wanted(&stored) => return Ok(stored.opened),
            stored => stored.map(|stored| stored.opened),
        };
        let patience = if earlier.is_some() { QUESTION_WAIT } else { INDEX_WAIT };
        match (self.catch_up(patience).await, earlier) {
            (Ok(opened), _) => Ok(opened),
            (Err(error), Some(earlier)) => Ok(as_stale(earlier, &format!("{error:#}"))),
            (Err(error), None) => {
                let name = &self.target.repository.name;
                Err(Fault::unavailable(format!("this host has no copy of {name} yet: {error:#}")).into())
            }
        }
    }

    async fn stored(&self) -> Result<Option<Stored>> {
        self.handle.clone().stored(self.target.repository.clone()).await
    }

    fn is_wanted(&self, stored: &Stored) -> bool {
        !stored.is_outdated && stored.opened.repository.commit == self.target.repository.commit
    }

    async fn catch_up(&mut self, patience: Duration) -> Result<OpenRepository> {
        let lock = timeout(patience, self.handle.files.lock()).await.ok().context(STILL_FETCHING)??;
        // Whoever held the lock may have recorded another commit, or done the work.
        let entries = self.register.read().await?;
        let entry = entries.entry_of(&self.target.repository).context("it has been removed")?.clone();
        self.target.repository = entry.clone();
        if let Some(stored) = self.stored().await?.filter(|stored| self.is_wanted(stored)) {
            return Ok(stored.opened);
        }
        if let Some((when, reason)) = &*locked(&self.handle.failed_fetch)
            && when.elapsed() < AFTER_FAILURE
        {
            bail!("{reason}");
        }
        let fetching = self.handle.clone().fetch_and_index(
            self.target.clone(),
            entry.commit.clone(),
            self.limits.clone(),
            lock,
            self.events.clone(),
        );
        match fetching.await {
            Ok((opened, _lock)) => Ok(OpenRepository { repository: entry, ..opened }),
            Err(error) => {
                *locked(&self.handle.failed_fetch) = Some((Instant::now(), format!("{error:#}")));
                if let Some(inquest_git::Error::NoSuchCommit { .. }) = error.downcast_ref() {
                    self.jobs.schedule_refresh(entry).await?;
                }
                Err(error)
            }
        }
    }
}
