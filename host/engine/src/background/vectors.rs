//! Fills in vectors behind the questions: one repository at a time, on one thread.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use inquest_corpus::Origin;
use inquest_corpus::{Fault, FaultKind};

use super::trouble::{TICK, log_failure};
use crate::database::Database;
use crate::event::silence;
use crate::repositories::{Repositories, Threads};

const AFTER_FAILURE: Duration = Duration::from_secs(60);
/// For when another host is at it, or the database or the latest commit is not there yet.
const SOON: Duration = Duration::from_secs(2);

pub(crate) struct VectorFiller {
    database: Database,
    repositories: Arc<Repositories>,
    origin: Origin,
}

impl VectorFiller {
    pub fn new(database: Database, repositories: Arc<Repositories>, origin: Origin) -> Self {
        Self { database, repositories, origin }
    }

    pub async fn run(&self) {
        let queue = &self.repositories.vector_queue;
        loop {
            let Some(name) = queue.take_due() else {
                tokio::time::sleep(TICK).await;
                continue;
            };
            let Err(error) = self.fill(&name).await else { continue };
            let failure = format!("the vectors of {name} were not computed");
            match Fault::kind_of(&error) {
                FaultKind::NotFound => {}
                // It tries once for each repository, and the next `inquest mcp` tries again.
                _ if self.origin == Origin::Agent => log_failure(Err(error).context(failure)),
                FaultKind::Busy => queue.add(&name, SOON),
                _ if self.database.store.check().await.is_err() => queue.add(&name, SOON),
                _ => {
                    queue.add(&name, AFTER_FAILURE);
                    log_failure(Err(error).context(failure));
                }
            }
        }
    }

    async fn fill(&self, name: &str) -> Result<()> {
        let repository = self.repositories.register.read().await?.named(name)?;
        // A server's jobs read the commits, and `inquest mcp` has no jobs.
        if self.origin == Origin::Agent {
            self.repositories.handles.get(&repository).index_history().await?;
        }
        if !self.repositories.vectors_are_enabled() {
            return Ok(());
        }
        let opened = self.repositories.open(Some(name), self.origin, &silence()).await?;
        // Filling an earlier commit would delete the shared vectors of the recorded one.
        if opened.repository.is_remote && opened.is_stale {
            return Err(Fault::new(FaultKind::Busy, format!("{name} is still being fetched")).into());
        }
        self.repositories.fill_vectors_on(Threads::One, opened, &silence()).await.map(drop)
    }
}
