//! Indexing as a job, which a server runs in the background.

use anyhow::Result;
pub use inquest_engine::{Job, JobState, Source};

use crate::context::{Context, Operation, Permission};

/// Indexes a folder or a URL. The server has checked that it is one that its settings allow.
pub struct SubmitJob {
    pub source: Source,
    /// Taken from the source if left out.
    pub name: Option<String>,
}

impl Operation for SubmitJob {
    type Output = Job;
    const NEEDS: Permission = Permission::Change;

    async fn run(self, context: &Context) -> Result<Job> {
        context.engine.jobs.submit(self.source, self.name.as_deref()).await
    }
}

/// Fetches a registered repository's new commits, and indexes what has changed.
pub struct RefreshRepository {
    pub name: String,
}

impl Operation for RefreshRepository {
    type Output = Job;
    const NEEDS: Permission = Permission::Change;

    async fn run(self, context: &Context) -> Result<Job> {
        context.engine.jobs.submit_refresh(&self.name).await
    }
}

/// The last hundred, the latest first.
pub struct ListJobs;

impl Operation for ListJobs {
    type Output = Vec<Job>;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Vec<Job>> {
        context.engine.jobs.recent().await
    }
}

pub struct ShowJob {
    pub id: String,
}

impl Operation for ShowJob {
    type Output = Job;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Job> {
        context.engine.jobs.by_id(&self.id).await
    }
}
