//! Makes one repository ready for one request.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use inquest_corpus::Origin;
use inquest_corpus::{Fault, FaultKind};
use inquest_git::Limits;

use super::clones::{CloneCheck, STILL_FETCHING, as_stale};
use super::handle::{Handle, QUESTION_WAIT};
use super::open::OpenRepository;
use super::register::Register;
use super::target::Target;
use super::vector_queue::VectorQueue;
use crate::event::Events;
use crate::queue::JobQueue;

/// Callers of a server share a check for changes that is no older than this. Anyone else may have just saved
/// a file, and gets a check of their own.
const SHARED_CHECK_AGE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct Opening {
    pub target: Target,
    pub origin: Origin,
    pub handle: Arc<Handle>,
    pub register: Arc<Register>,
    pub jobs: Arc<JobQueue>,
    pub vector_queue: Arc<VectorQueue>,
    /// On a fetch, if it is for a server.
    pub limits: Option<Limits>,
    pub events: Events,
}

impl Opening {
    pub async fn run(self) -> Result<OpenRepository> {
        let mut opened = match (self.target.registered, self.target.repository.is_remote) {
            (true, _) => self.up_to_date().await?,
            (false, false) => self.registered(self.up_to_date().await?).await?,
            (false, true) => self.clone().first_clone().await?,
        };
        // A clone's vectors are left to `inquest index`.
        if self.origin == Origin::Agent && !opened.repository.is_remote {
            self.vector_queue.add_once(opened.name());
        }
        opened.notes.extend(self.target.note);
        Ok(opened)
    }

    /// Once it has begun, it goes on if the caller leaves, so that their next try finds the work done.
    async fn first_clone(self) -> Result<OpenRepository> {
        let lock = self.handle.files.lock().await?;
        let cloning = tokio::spawn(async move {
            let fetching = self.handle.clone().fetch_and_index(
                self.target.clone(),
                None,
                None,
                lock,
                self.events.clone(),
            );
            let (opened, _lock) = fetching.await?;
            self.registered(opened).await
        });
        cloning.await.context("an internal task failed; please report this")?
    }

    /// A question is answered even if the database is down.
    async fn registered(&self, mut opened: OpenRepository) -> Result<OpenRepository> {
        match self.register.add(&self.target, &mut opened.repository, None).await {
            Err(error) if Fault::kind_of(&error) == FaultKind::Unavailable => {
                opened.notes.push(format!("{} was not registered: {error}", self.target.repository.location));
            }
            outcome => outcome?,
        }
        Ok(opened)
    }

    async fn up_to_date(&self) -> Result<OpenRepository> {
        let entry = &self.target.repository;
        let freshness = &self.handle.freshness;
        let max_age = if self.origin == Origin::Network { SHARED_CHECK_AGE } else { Duration::ZERO };
        let deadline = freshness.running_since().unwrap_or_else(Instant::now) + QUESTION_WAIT;
        let mut result =
            std::pin::pin!(freshness.result_within(max_age, entry, self.clone().check_unless_removed()));
        // A command's process ends with its answer, and would take the unfinished work along.
        if self.origin == Origin::Terminal {
            return result.await;
        }
        if let Ok(result) = tokio::time::timeout_at(deadline.into(), &mut result).await {
            return result;
        }
        // A fetch or a whole rebuild may take minutes, and the earlier index answers meanwhile.
        match self.handle.clone().stored(entry.clone()).await? {
            Some(stored) if entry.is_remote => Ok(as_stale(stored.opened, STILL_FETCHING)),
            Some(stored) if stored.is_outdated => Ok(as_stale(stored.opened, "its index is being rebuilt")),
            _ => result.await,
        }
    }

    async fn check_unless_removed(self) -> Result<OpenRepository> {
        let removed = self.handle.removed.clone();
        removed.run_until_cancelled(self.check()).await.unwrap_or_else(|| Err(was_removed()))
    }

    /// One check of the repository for changes.
    async fn check(self) -> Result<OpenRepository> {
        let Self { target, origin, handle, register, jobs, vector_queue, limits, events } = self;
        let opened = if target.repository.is_remote {
            CloneCheck { handle, target, register, jobs, limits, events }.run().await?
        } else {
            handle.refresh(target.repository, events).await.map_err(folder_error)?
        };
        if opened.changed > 0 && origin == Origin::Network {
            vector_queue.add(opened.name(), Duration::ZERO);
        }
        Ok(opened)
    }
}

pub(super) fn was_removed() -> anyhow::Error {
    Fault::not_found("the repository has just been removed; add it again").into()
}

/// A folder that is missing or empty may come back.
fn folder_error(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(inquest_index::Error::Root { .. } | inquest_index::Error::NothingToIndex { .. }) => {
            Fault::unavailable(format!("{error:#}")).into()
        }
        _ => error,
    }
}
