//! Queues indexing jobs, and tells how they stand.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use inquest_corpus::{Fault, FaultKind};
use inquest_git::Remote;
use inquest_store::{Job, JobKind, JobState, LastRefresh, Order, Repository};
use tokio::sync::Notify;
use uuid::Uuid;

use crate::database::{Database, store_error};
use crate::repositories::register::Register;
use crate::repositories::target::Target;
use crate::threads::locked;

/// Within what PostgreSQL can index.
const LONGEST_LOCATION: usize = 1_000;

/// What to index. Neither is ever taken for the other, or for a registered name.
pub enum Source {
    Url(String),
    Path(PathBuf),
}

/// What to do with a source that has been added already.
#[derive(Clone, Copy, PartialEq)]
pub enum IfAdded {
    /// Indexes it again, and renames it if another name is given.
    Index,
    /// A URL that comes with a password is still fetched, under the name that it has.
    Refuse,
}

pub struct JobQueue {
    database: Database,
    register: Arc<Register>,
    most_queued: u32,
    /// The name of the lock that this process holds while it takes jobs.
    pub(crate) worker: String,
    pub(crate) submitted: Notify,
    /// The URLs that came with credentials, by job. They are nowhere else.
    credentials: Mutex<HashMap<String, Remote>>,
}

impl JobQueue {
    pub(crate) fn new(database: Database, register: Arc<Register>, most_queued: u32) -> Self {
        Self {
            database,
            register,
            most_queued,
            worker: format!("worker {}", Uuid::new_v4()),
            submitted: Notify::new(),
            credentials: Mutex::default(),
        }
    }

    /// Queues a job that indexes `source` and registers it under `name`, or else under the name
    /// that it has or one that is free.
    pub async fn submit(&self, source: Source, mut name: Option<&str>, if_added: IfAdded) -> Result<Job> {
        let target = match source {
            Source::Url(url) => Remote::parse(&url).map(Target::remote).map_err(Into::into),
            Source::Path(path) => Target::folder(&path, &self.database.host),
        };
        let target = target.map_err(|error| Fault::invalid(format!("{error:#}")))?;
        if target.repository.location.len() > LONGEST_LOCATION {
            return Err(
                Fault::invalid(format!("give a URL or path of up to {LONGEST_LOCATION} bytes")).into()
            );
        }
        // Unfinished jobs are read first, so that one which finishes meanwhile appears in the register.
        let mut known = self.database.store.expected_repositories().await.map_err(store_error)?;
        known.extend(self.database.store.repositories().await.map_err(store_error)?);
        let target = target.among(&known);
        if target.registered && if_added == IfAdded::Refuse {
            if !target.remote.as_ref().is_some_and(Remote::has_credentials) {
                let message = format!("already added as `{}`", target.repository.name);
                return Err(Fault::new(FaultKind::Conflict, message).into());
            }
            name = None;
        }
        let repository = Repository { name: target.choose_name(name, &known)?, ..target.repository };
        self.enqueue(JobKind::Index, repository, target.remote.filter(Remote::has_credentials)).await
    }

    pub async fn submit_refresh(&self, name: &str) -> Result<Job> {
        let repository = self.register.read().await?.named(name)?;
        self.register.ensure_within_reach(&repository)?;
        self.enqueue(JobKind::Refresh, repository, None).await
    }

    pub(crate) async fn schedule_refresh(&self, repository: Repository) -> Result<()> {
        self.enqueue(JobKind::Scheduled, repository, None).await.map(drop)
    }

    pub async fn by_id(&self, id: &str) -> Result<Job> {
        let unknown = || Fault::not_found(format!("there is no job `{id}`; jobs are kept for a week"));
        Ok(self.database.store.job(id).await.map_err(store_error)?.ok_or_else(unknown)?)
    }

    /// A job that is over stays as it is.
    pub async fn cancel(&self, id: &str) -> Result<Job> {
        self.database.store.cancel_job(id).await.map_err(store_error)?;
        self.forget_credentials(id);
        self.by_id(id).await
    }

    pub async fn last_refreshes(&self) -> Result<Vec<LastRefresh>> {
        self.database.store.last_refreshes().await.map_err(store_error)
    }

    /// The last hundred that were submitted, the latest first.
    pub async fn recent(&self) -> Result<Vec<Job>> {
        self.database.store.recent_jobs().await.map_err(store_error)
    }

    pub(crate) fn credentials_of(&self, job_id: &str) -> Option<Remote> {
        locked(&self.credentials).get(job_id).cloned()
    }

    pub(crate) fn forget_credentials(&self, job_id: &str) {
        locked(&self.credentials).remove(job_id);
    }

    /// A job may have ended on another host, or by the removal of its repository.
    pub(crate) async fn forget_credentials_of_ended_jobs(&self) -> Result<()> {
        let ids: Vec<String> = locked(&self.credentials).keys().cloned().collect();
        for id in ids {
            let job = self.database.store.job(&id).await?;
            if job.is_some_and(|job| matches!(job.state, JobState::Done | JobState::Failed)) {
                self.forget_credentials(&id);
            }
        }
        Ok(())
    }

    /// A job that needs `credentials` waits for this process, which alone has them.
    async fn enqueue(
        &self,
        kind: JobKind,
        repository: Repository,
        credentials: Option<Remote>,
    ) -> Result<Job> {
        let order = Order { id: Uuid::new_v4().to_string(), kind, repository };
        let worker = credentials.is_some().then_some(self.worker.as_str());
        locked(&self.credentials).extend(credentials.map(|remote| (order.id.clone(), remote)));
        let queued = self.database.store.enqueue(&order, worker, self.most_queued).await;
        if !matches!(queued, Ok(Some(_))) {
            self.forget_credentials(&order.id);
        }
        // Not every worker takes every job. The second call is for one that is not waiting yet.
        self.submitted.notify_waiters();
        self.submitted.notify_one();
        queued.map_err(store_error)?.ok_or_else(|| {
            let most = self.most_queued;
            let message =
                format!("the queue is full, with {most} waiting; submit this again when a job has finished");
            Fault::new(FaultKind::Busy, message).into()
        })
    }
}
