//! Indexing as a job, which a server runs in the background.

use anyhow::{Context as _, Result};
use inquest_engine::{Fault, IfAdded};
pub use inquest_engine::{Job, JobState, LastRefresh};
use inquest_pipeline::request::given;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::context::{Context, Operation, Permission};

/// Give one of `repo_url` and `repo_path`.
#[derive(Deserialize, ToSchema)]
#[schema(as = Index)]
pub struct SubmitJob {
    /// Taken from the URL or the path if left out.
    pub repo_name: Option<String>,
    pub repo_url: Option<String>,
    /// A folder on the server, under one of its roots.
    pub repo_path: Option<String>,
    /// Refuses what has been added already, which would otherwise be indexed again and take the new name.
    #[serde(default)]
    pub only_if_new: bool,
}

impl Operation for SubmitJob {
    type Output = Job;
    const NEEDS: Permission = Permission::Change;

    async fn run(self, context: &Context) -> Result<Job> {
        let allowed =
            &context.limits.as_ref().context("only a server runs jobs; use `inquest index`")?.sources;
        let source = match (given(&self.repo_url), given(&self.repo_path)) {
            (Some(url), None) => allowed.url(url)?,
            (None, Some(path)) => allowed.path(path)?,
            _ => return Err(Fault::invalid("give exactly one of repo_url and repo_path").into()),
        };
        let if_added = if self.only_if_new { IfAdded::Refuse } else { IfAdded::Index };
        context.engine.jobs.submit(source, given(&self.repo_name), if_added).await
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

/// Ends a job that waits or runs. What it has cloned of a new repository is deleted.
pub struct CancelJob {
    pub id: String,
}

impl Operation for CancelJob {
    type Output = Job;
    const NEEDS: Permission = Permission::Change;

    async fn run(self, context: &Context) -> Result<Job> {
        context.engine.jobs.cancel(&self.id).await
    }
}

/// How the refreshing of each repository has gone.
pub struct ListRefreshes;

impl Operation for ListRefreshes {
    type Output = Vec<LastRefresh>;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Vec<LastRefresh>> {
        context.engine.jobs.last_refreshes().await
    }
}
