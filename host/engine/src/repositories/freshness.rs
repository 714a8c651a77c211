//! Decides when a repository is checked for changes, and lets the requests for it share each check.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use inquest_corpus::{Fault, FaultKind};
use inquest_store::Repository;
use tokio::sync::Semaphore;
use tracing::Instrument;

use super::open::OpenRepository;
use crate::threads::locked;

/// How many requests may wait for one repository. Each holds a connection, and no thread or slot.
const MOST_WAITING: usize = 1_000;

pub(crate) struct Freshness {
    /// Held by the one check that is running.
    check_lock: Arc<tokio::sync::Mutex<()>>,
    running_since: Mutex<Option<Instant>>,
    last_check: Mutex<Option<Check>>,
    waiting: Semaphore,
}

struct Check {
    /// The result holds every change that was made before this.
    started: Instant,
    finished: Instant,
    /// The register's entry that it was made for.
    entry: Repository,
    result: OpenRepository,
}

impl Check {
    /// For a request that was made at `asked`. A check that had to settle for a stale snapshot also serves those
    /// who waited for it, since one of their own would only wait as long again.
    fn is_recent_enough(&self, asked: Instant, max_age: Duration) -> bool {
        let counts_from = if self.result.is_stale { self.finished } else { self.started };
        asked.saturating_duration_since(counts_from) <= max_age
    }
}

impl Freshness {
    pub fn new() -> Self {
        Self {
            check_lock: Arc::default(),
            running_since: Mutex::default(),
            last_check: Mutex::default(),
            waiting: Semaphore::new(MOST_WAITING),
        }
    }

    /// Gives the result of a check that started at most `max_age` before this call, running `check` if there is
    /// none. A check belongs to the repository: once started, it goes on even if this future is dropped.
    pub async fn result_within(
        self: &Arc<Self>,
        max_age: Duration,
        entry: &Repository,
        check: impl Future<Output = Result<OpenRepository>> + Send + 'static,
    ) -> Result<OpenRepository> {
        let asked = Instant::now();
        let recent_result = || {
            let last_check = locked(&self.last_check);
            let last = last_check.as_ref()?;
            (last.entry == *entry && last.is_recent_enough(asked, max_age)).then(|| last.result.clone())
        };
        if let Some(result) = recent_result() {
            return Ok(result);
        }
        let _waiting = self.waiting.try_acquire().map_err(|_| {
            Fault::new(
                FaultKind::Busy,
                format!("too many requests wait for {}; try again in a moment", entry.name),
            )
        })?;
        let guard = self.check_lock.clone().lock_owned().await;
        if let Some(result) = recent_result() {
            return Ok(result);
        }
        let freshness = self.clone();
        let entry = entry.clone();
        let running = async move {
            let _guard = guard;
            let started = Instant::now();
            *locked(&freshness.running_since) = Some(started);
            let outcome = check.await;
            *locked(&freshness.running_since) = None;
            let result = outcome.as_ref().ok().cloned();
            *locked(&freshness.last_check) =
                result.map(|result| Check { started, finished: Instant::now(), entry, result });
            outcome
        };
        tokio::spawn(running.in_current_span())
            .await
            .context("an internal task failed; please report this")?
    }

    /// When the check that is running started, if one is.
    pub fn running_since(&self) -> Option<Instant> {
        *locked(&self.running_since)
    }

    pub fn waiting(&self) -> usize {
        MOST_WAITING - self.waiting.available_permits()
    }

    /// Makes the next request check again.
    pub fn expire(&self) {
        *locked(&self.last_check) = None;
    }
}
