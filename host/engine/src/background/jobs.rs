//! Takes jobs from the queue and runs them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, anyhow};
use inquest_store::{Claim, FileLock, JobKind, JobProgress, Order, Repository};

use super::trouble::{TICK, log_failure};
use crate::database::Database;
use crate::event::{Event, Events};
use crate::queue::JobQueue;
use crate::repositories::Repositories;
use crate::repositories::target::{Target, name_taken};
use crate::threads::locked;

const BETWEEN_REPORTS: Duration = Duration::from_millis(250);
/// How long stopping waits for the database to take the unfinished jobs back.
const RELEASE_WAIT: Duration = Duration::from_secs(3);

/// How long the work of a job that was taken away gets to stop, before its files are left alone.
const STOP_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
enum Takes {
    Anything,
    Folders,
}

type Progress = Arc<Mutex<JobProgress>>;

pub(crate) struct JobRunner {
    database: Database,
    queue: Arc<JobQueue>,
    repositories: Arc<Repositories>,
}

impl JobRunner {
    pub fn new(database: Database, queue: Arc<JobQueue>, repositories: Arc<Repositories>) -> Self {
        Self { database, queue, repositories }
    }

    pub async fn run(&self) {
        loop {
            log_failure(self.run_while_present().await);
            tokio::time::sleep(TICK).await;
        }
    }

    /// Puts this process's unfinished jobs back in the queue. If that fails, they are taken over all the same.
    pub async fn release_jobs(&self) {
        tokio::time::timeout(RELEASE_WAIT, self.database.store.release_jobs(&self.queue.worker)).await.ok();
    }

    /// Other hosts put this worker's jobs back in the queue when its lock ends, so it stops them then.
    async fn run_while_present(&self) -> Result<()> {
        let store = &self.database.store;
        let Some(mut presence) = store.try_lock(&self.queue.worker).await? else { return Ok(()) };
        store.release_jobs(&self.queue.worker).await?;
        // Two at a time, so that one long clone does not hold up all others. A folder never waits for a clone.
        tokio::select! {
            () = presence.lost() => Ok(store.check().await?),
            failed = self.run_one_by_one(Takes::Anything) => failed,
            failed = self.run_one_by_one(Takes::Anything) => failed,
            failed = self.run_one_by_one(Takes::Folders) => failed,
        }
    }

    /// Returns only when the database fails.
    async fn run_one_by_one(&self, takes: Takes) -> Result<()> {
        let Database { store, host } = &self.database;
        loop {
            let claim = match takes {
                Takes::Anything => store.claim(host, &self.queue.worker).await?,
                Takes::Folders => store.claim_folder(host, &self.queue.worker).await?,
            };
            match claim {
                Some(claim) => self.run_job(&claim).await?,
                None => drop(tokio::time::timeout(TICK, self.queue.submitted.notified()).await),
            }
        }
    }

    async fn run_job(&self, claim: &Claim) -> Result<()> {
        let Order { id, kind, repository } = &claim.order;
        tracing::debug!(job = id, repository = repository.name, "starting a job");
        let progress = Progress::default();
        let indexed = tokio::select! {
            indexed = self.index(&claim.order, &progress) => Some(indexed),
            () = report_while_ours(claim, &progress) => None,
        };
        let Some(indexed) = indexed else {
            drop(tokio::time::timeout(STOP_WAIT, self.repositories.files_of(repository).lock()).await);
            log_failure(self.repositories.discard_if_unregistered(repository).await.map(drop));
            return Ok(());
        };
        let outcome = match indexed {
            Ok((indexed, _lock)) => match claim.finish(&indexed).await {
                Ok(_) => Ok(()),
                Err(error) if error.is_outage() => return Err(error.into()),
                Err(inquest_store::Error::Taken(_)) => Err(name_taken(&repository.name).into()),
                Err(error) => Err(error.into()),
            },
            Err(error) => Err(error),
        };
        tracing::debug!(job = id, repository = repository.name, failed = outcome.is_err(), "finished a job");
        match outcome {
            Ok(()) => self.repositories.vector_queue.add(&repository.name, Duration::ZERO),
            Err(error) => {
                log_failure(self.repositories.discard_if_unregistered(repository).await.map(drop));
                claim.fail(&format!("{error:#}")).await?;
                if *kind == JobKind::Scheduled {
                    log_failure(Err(anyhow!("{} was not refreshed: {error:#}", repository.name)));
                }
            }
        }
        self.queue.forget_credentials(id);
        self.repositories.register.read().await.map(drop)
    }

    /// The lock is to be held until the commit is recorded, or a question would fetch the old one back.
    async fn index(&self, order: &Order, progress: &Progress) -> Result<(Repository, FileLock)> {
        let mut target = Target::registered(order.repository.clone())?;
        target.remote = self.queue.credentials_of(&order.id).or(target.remote);
        locked(progress).phase = if target.remote.is_some() { "cloning" } else { "indexing" };
        let handle = self.repositories.handles.get(&order.repository);
        let lock = handle.files.lock().await?;
        let limits = Some(self.repositories.clone_limits());
        let (opened, lock) =
            handle.clone().fetch_and_index(target, None, limits, lock, recording(progress.clone())).await?;
        locked(progress).phase = "history";
        handle.index_history().await?;
        handle.freshness.expire();
        Ok((opened.repository, lock))
    }
}

fn recording(progress: Progress) -> Events {
    Arc::new(move |event| match event {
        Event::Cloning(line) => line.clone_into(&mut locked(&progress).message),
        Event::Indexing { done, total, .. } => {
            *locked(&progress) = JobProgress {
                phase: "indexing",
                done: done as u64,
                total: total as u64,
                message: String::new(),
            };
        }
        _ => {}
    })
}

/// Returns when the job has been taken away, as by cancelling it or removing its repository.
async fn report_while_ours(claim: &Claim, progress: &Progress) {
    loop {
        let now = locked(progress).clone();
        if matches!(claim.report(&now).await, Ok(false)) {
            return;
        }
        tokio::time::sleep(BETWEEN_REPORTS).await;
    }
}
