//! Keeps a host in step with the register, and the database free of what has expired.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use inquest_corpus::Origin;
use inquest_store::Repository;

use super::trouble::{TICK, log_failure};
use crate::database::Database;
use crate::event::silence;
use crate::queue::JobQueue;
use crate::repositories::Repositories;
use crate::settings::Settings;
use crate::traces::Traces;

const BETWEEN_CLEARINGS: Duration = Duration::from_secs(3_600);

pub(crate) struct Upkeep {
    settings: Arc<Settings>,
    database: Database,
    queue: Arc<JobQueue>,
    repositories: Arc<Repositories>,
}

impl Upkeep {
    pub fn new(
        settings: Arc<Settings>,
        database: Database,
        queue: Arc<JobQueue>,
        repositories: Arc<Repositories>,
    ) -> Self {
        Self { settings, database, queue, repositories }
    }

    pub async fn run(&self) {
        tokio::join!(self.keep_in_step(), self.keep_clearing());
    }

    async fn keep_in_step(&self) {
        let mut seen = Vec::new();
        loop {
            self.repositories.close_idle();
            log_failure(self.queue_what_is_due().await);
            log_failure(self.follow_register(&mut seen).await);
            tokio::time::sleep(TICK).await;
        }
    }

    async fn queue_what_is_due(&self) -> Result<()> {
        let Database { store, host } = &self.database;
        store.recover_jobs().await?;
        let Some(interval) = self.settings.storage.refresh_every else { return Ok(()) };
        for repository in store.take_due_repositories(host, interval.as_secs()).await? {
            self.queue.schedule_refresh(repository).await?;
        }
        Ok(())
    }

    /// Acts on what other processes have added, moved to another commit or removed since `seen`.
    async fn follow_register(&self, seen: &mut Vec<Repository>) -> Result<()> {
        let register = &self.repositories.register;
        let entries = register.read().await?;
        if let Some(outage) = entries.outage {
            return Err(outage.into());
        }
        let mut current = entries.repositories;
        current.retain(|repository| register.ensure_within_reach(repository).is_ok());
        for changed in current.iter().filter(|repository| !seen.contains(repository)) {
            self.catch_up_with(changed);
        }
        let mut gone = std::mem::replace(seen, current);
        gone.retain(|earlier| !seen.iter().any(|now| now.is(earlier)));
        for repository in gone {
            if !self.repositories.discard_if_unregistered(&repository).await? {
                seen.push(repository);
            }
        }
        Ok(())
    }

    fn catch_up_with(&self, repository: &Repository) {
        // One that nobody has asked this host about is fetched by its first question.
        if !self.repositories.files_of(repository).data_dir.exists() {
            return;
        }
        self.repositories.vector_queue.add(&repository.name, Duration::ZERO);
        if repository.is_remote {
            let repositories = self.repositories.clone();
            let name = repository.name.clone();
            // A question says so itself if this fails.
            tokio::spawn(
                async move { drop(repositories.open(Some(&name), Origin::Network, &silence()).await) },
            );
        }
    }

    async fn keep_clearing(&self) {
        loop {
            let outcome = self.delete_expired().await;
            let pause = if outcome.is_ok() { BETWEEN_CLEARINGS } else { 10 * TICK };
            log_failure(outcome);
            tokio::time::sleep(pause).await;
        }
    }

    async fn delete_expired(&self) -> Result<()> {
        if let Some(age) = self.settings.storage.keep_traces {
            Traces::new(self.database.store.clone()).delete_older_than(age).await?;
        }
        self.queue.forget_credentials_of_ended_jobs().await?;
        Ok(self.database.store.delete_old_jobs().await?)
    }
}
