//! Takes jobs from the queue and runs them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, anyhow};
use inquest_store::{Claim, FileLock, JobKind, JobProgress, Order, Repository};

use super::{StopOnDrop, TICK, Trouble, held};
use crate::target::{by_name, name_taken};
use crate::{Engine, Event, Events};

const BETWEEN_REPORTS: Duration = Duration::from_millis(250);

type Progress = Arc<Mutex<JobProgress>>;

impl Engine {
    pub(super) async fn take_jobs(&self, trouble: &Trouble) {
        loop {
            trouble.note(self.take_jobs_while_present(trouble).await);
            tokio::time::sleep(TICK).await;
        }
    }

    /// Without its lock a worker counts as dead, so it drops its jobs along with that.
    async fn take_jobs_while_present(&self, trouble: &Trouble) -> Result<()> {
        let (store, worker) = (&self.0.store, &self.0.jobs.worker);
        let Some(mut presence) = store.try_lock(worker).await? else { return Ok(()) };
        store.release_jobs(worker).await?;
        // Two at a time, so that one long clone does not hold up all others.
        tokio::select! {
            () = presence.lost() => Ok(store.check().await?),
            failed = self.take_jobs_in_turn(trouble) => failed,
            failed = self.take_jobs_in_turn(trouble) => failed,
        }
    }

    /// Returns only when the database fails.
    async fn take_jobs_in_turn(&self, trouble: &Trouble) -> Result<()> {
        let state = &self.0.jobs;
        loop {
            match self.0.store.claim(self.host(), &state.worker).await? {
                Some(claim) => self.run_job(&claim, trouble).await?,
                None => drop(tokio::time::timeout(TICK, state.submitted.notified()).await),
            }
        }
    }

    async fn run_job(&self, claim: &Claim, trouble: &Trouble) -> Result<()> {
        let (Order { id, kind, repository }, progress) = (&claim.order, Progress::default());
        let outcome = tokio::select! {
            outcome = self.index_for(&claim.order, &progress) => outcome,
            () = report_while_ours(claim, &progress) => return Ok(()),
        };
        let outcome = match outcome {
            Ok((indexed, _lock)) => match claim.finish(&indexed).await {
                Err(error) if error.is_outage() => return Err(error.into()),
                Err(inquest_store::Error::Taken(_)) => Err(name_taken(&repository.name).into()),
                finished => finished.map(drop).map_err(Into::into),
            },
            Err(error) => Err(error),
        };
        self.0.warm.forget(&repository.name);
        match outcome {
            Ok(()) => self.0.jobs.needs_vectors(&repository.name, Duration::ZERO),
            Err(error) => {
                trouble.note(self.discard_if_unregistered(repository).await.map(drop));
                claim.fail(&format!("{error:#}")).await?;
                if *kind == JobKind::Scheduled {
                    trouble.note(Err(anyhow!("{} was not refreshed: {error:#}", repository.name)));
                }
            }
        }
        held(&self.0.jobs.credentials).remove(id);
        self.read_register().await.map(drop)
    }

    /// The lock is to be held until the commit is recorded, or a question would fetch the old one back.
    async fn index_for(&self, order: &Order, progress: &Progress) -> Result<(Repository, FileLock)> {
        let mut target = by_name(order.repository.clone())?;
        target.remote = held(&self.0.jobs.credentials).get(&order.id).cloned().or(target.remote);
        held(progress).phase = if target.remote.is_some() { "cloning" } else { "indexing" };
        let (stop, lock) = (StopOnDrop::default(), self.lock_files(&order.repository).await?);
        let limits = self.limits(stop.0.clone());
        let (opened, lock) =
            self.fetch(&target, None, Some(limits), lock, &recording(progress.clone())).await?;
        held(progress).phase = "history";
        Ok((opened.with_history().await?.repository, lock))
    }
}

fn recording(progress: Progress) -> Events {
    Arc::new(move |event| match event {
        Event::Cloning(line) => line.clone_into(&mut held(&progress).message),
        Event::Indexing { done, total, .. } => {
            let (done, total) = (done as u64, total as u64);
            *held(&progress) = JobProgress { phase: "indexing", done, total, message: String::new() };
        }
        _ => {}
    })
}

/// Returns when the job has been taken away, as by the removal of its repository.
async fn report_while_ours(claim: &Claim, progress: &Progress) {
    loop {
        let now = held(progress).clone();
        if matches!(claim.report(&now).await, Ok(false)) {
            return;
        }
        tokio::time::sleep(BETWEEN_REPORTS).await;
    }
}
