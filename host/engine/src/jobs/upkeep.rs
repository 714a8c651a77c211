//! Keeps a host in step with the register, and the database free of what has expired.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use inquest_store::Repository;

use super::{JobState, TICK, Trouble, held};
use crate::{Engine, Events};

const BETWEEN_CLEARINGS: Duration = Duration::from_secs(3_600);

impl Engine {
    pub(super) async fn keep_up(&self, trouble: &Trouble) {
        let mut seen = Vec::new();
        loop {
            self.0.pins.release_idle();
            trouble.note(self.queue_what_is_due().await);
            trouble.note(self.follow_register(&mut seen).await);
            tokio::time::sleep(TICK).await;
        }
    }

    async fn queue_what_is_due(&self) -> Result<()> {
        self.0.store.recover_jobs().await?;
        let Some(interval) = self.settings().storage.refresh_every else { return Ok(()) };
        for repository in self.0.store.take_due_repositories(self.host(), interval.as_secs()).await? {
            self.schedule_refresh(repository).await?;
        }
        Ok(())
    }

    /// Acts on what other processes have added, moved to another commit or removed since `seen`.
    async fn follow_register(&self, seen: &mut Vec<Repository>) -> Result<()> {
        let register = self.read_register().await?;
        if let Some(outage) = register.outage {
            return Err(outage.into());
        }
        let mut now = register.repositories;
        now.retain(|repository| self.ensure_within_reach(repository).is_ok());
        // One that nobody has asked this host about is fetched by its first question.
        for changed in now.iter().filter(|now| !seen.contains(now) && self.data_dir(now).exists()) {
            self.0.jobs.needs_vectors(&changed.name, Duration::ZERO);
            if changed.is_remote {
                let (engine, name, events) =
                    (self.clone(), changed.name.clone(), Arc::new(|_: crate::Event| {}) as Events);
                // A question says so itself if this fails.
                tokio::spawn(async move { engine.open_registered(&name, &events).await.map(drop) });
            }
        }
        let mut gone = std::mem::replace(seen, now);
        gone.retain(|earlier| !seen.iter().any(|now| now.is(earlier)));
        for repository in gone {
            if !self.discard_if_unregistered(&repository).await? {
                seen.push(repository);
            }
        }
        Ok(())
    }

    /// Deletes this host's files of a repository that the register lacks. False if they are in use.
    pub(super) async fn discard_if_unregistered(&self, repository: &Repository) -> Result<bool> {
        let Some(_lock) = self.try_lock_files(repository)? else { return Ok(false) };
        if !self.0.store.repositories().await?.iter().any(|known| known.is(repository)) {
            self.delete_files(repository).await?;
        }
        Ok(true)
    }

    pub(super) async fn clear_out(&self, trouble: &Trouble) {
        loop {
            let outcome = self.delete_expired().await;
            let pause = if outcome.is_ok() { BETWEEN_CLEARINGS } else { 10 * TICK };
            trouble.note(outcome);
            tokio::time::sleep(pause).await;
        }
    }

    async fn delete_expired(&self) -> Result<()> {
        let (store, credentials) = (&self.0.store, &self.0.jobs.credentials);
        let kept = self.settings().storage.keep_traces;
        if let Some(oldest) = kept.and_then(|kept| jiff::Timestamp::now().checked_sub(kept).ok()) {
            store.delete_traces_before(&format!("{oldest:.3}")).await?;
        }
        // A job may have ended on another host, or by the removal of its repository.
        let ids: Vec<String> = held(credentials).keys().cloned().collect();
        for id in ids {
            if store.job(&id).await?.is_some_and(|job| matches!(job.state, JobState::Done | JobState::Failed))
            {
                held(credentials).remove(&id);
            }
        }
        Ok(store.delete_old_jobs().await?)
    }
}
