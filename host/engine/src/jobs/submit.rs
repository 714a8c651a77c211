//! Queues jobs, and tells how they stand.

use std::path::PathBuf;

use anyhow::Result;
use inquest_store::{JobKind, Order, Repository};

use super::{Job, Remote, held};
use crate::storage::fault;
use crate::{Engine, Fault, target};

/// Within what PostgreSQL can index.
const LONGEST_LOCATION: usize = 1_000;

/// What to index. Neither is ever taken for the other, or for a registered name.
pub enum Source {
    Url(String),
    Path(PathBuf),
}

impl Engine {
    /// Queues a job that indexes `source` and registers it under `name`, or else under the name
    /// that it has or one that is free.
    pub async fn submit(&self, source: Source, name: Option<&str>) -> Result<Job> {
        let target = match source {
            Source::Url(url) => Remote::parse(&url).map(target::remote).map_err(Into::into),
            Source::Path(path) => target::local(&path, self.host()),
        };
        let target = target.map_err(|error| Fault::Invalid(format!("{error:#}")))?;
        if target.repository.location.len() > LONGEST_LOCATION {
            return Err(
                Fault::Invalid(format!("give a URL or path of up to {LONGEST_LOCATION} bytes")).into()
            );
        }
        // In this order, a job that ends between the two is seen in the second.
        let mut known = self.0.store.expected_repositories().await.map_err(fault)?;
        known.extend(self.0.store.repositories().await.map_err(fault)?);
        let target = target.among(&known);
        let repository = Repository { name: target.choose_name(name, &known)?, ..target.repository };
        self.enqueue(JobKind::Index, repository, target.remote.filter(Remote::has_credentials)).await
    }

    pub async fn submit_refresh(&self, name: &str) -> Result<Job> {
        let repository = self.read_register().await?.named(name)?;
        self.ensure_within_reach(&repository)?;
        self.enqueue(JobKind::Refresh, repository, None).await
    }

    pub(crate) async fn schedule_refresh(&self, repository: Repository) -> Result<()> {
        self.enqueue(JobKind::Scheduled, repository, None).await.map(drop)
    }

    pub async fn job(&self, id: &str) -> Result<Job> {
        let unknown = || Fault::NotFound(format!("there is no job `{id}`; jobs are kept for a week"));
        Ok(self.0.store.job(id).await.map_err(fault)?.ok_or_else(unknown)?)
    }

    /// The last hundred that were submitted, the latest first.
    pub async fn jobs(&self) -> Result<Vec<Job>> {
        self.0.store.recent_jobs().await.map_err(fault)
    }

    /// A job that needs `credentials` waits for this process, which alone has them.
    async fn enqueue(
        &self,
        kind: JobKind,
        repository: Repository,
        credentials: Option<Remote>,
    ) -> Result<Job> {
        let (state, most) = (&self.0.jobs, self.settings().storage.queued_jobs);
        let order = Order { id: uuid::Uuid::new_v4().to_string(), kind, repository };
        let worker = credentials.is_some().then_some(state.worker.as_str());
        held(&state.credentials).extend(credentials.map(|remote| (order.id.clone(), remote)));
        let queued = self.0.store.enqueue(&order, worker, most).await;
        if !matches!(queued, Ok(Some(_))) {
            held(&state.credentials).remove(&order.id);
        }
        state.submitted.notify_one();
        let full =
            || format!("the queue is full, with {most} waiting; submit this again when a job has finished");
        Ok(queued.map_err(fault)?.ok_or_else(|| Fault::Busy(full()))?)
    }
}
