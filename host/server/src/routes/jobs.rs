//! Indexing, as a job to watch or to wait for.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use inquest_operations::jobs::{self, CancelJob, JobState, ListJobs, RefreshRepository, ShowJob, SubmitJob};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{JsonReply, Refusal};
use crate::extract::{Body, Permitted, Segment};
use crate::service::Shared;

const POLL: Duration = Duration::from_millis(100);

#[derive(Serialize, ToSchema)]
pub(super) struct Job {
    id: String,
    repo_name: String,
    location: String,
    /// `queued`, `running`, `done` or `failed`.
    #[schema(value_type = String)]
    state: JobState,
    /// `cloning`, `indexing` or `history` while it runs.
    phase: String,
    /// How far the phase has come, if `total` is not 0.
    done: u64,
    total: u64,
    message: String,
    error: Option<String>,
    /// Whether that is why it failed.
    was_cancelled: bool,
    files: u64,
    chunks: u64,
}

impl From<jobs::Job> for Job {
    fn from(job: jobs::Job) -> Self {
        let was_cancelled = job.was_cancelled();
        let jobs::Job { id, repo_name, location, state, phase, done, total, message, error, files, chunks } =
            job;
        Self {
            id,
            repo_name,
            location,
            state,
            phase,
            done,
            total,
            message,
            error,
            was_cancelled,
            files,
            chunks,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct Indexed {
    status: &'static str,
    chunks: u64,
    files: u64,
    repo_name: String,
}

/// Indexes a repository, and replies when it can be asked.
#[utoipa::path(post, path = "/api/index", request_body = SubmitJob, responses((status = OK, body = Indexed)))]
pub(super) async fn index(
    service: Shared,
    caller: Permitted<SubmitJob>,
    Body(request): Body<SubmitJob>,
) -> JsonReply<Indexed> {
    let mut job = caller.call(request).await?;
    loop {
        let jobs::Job { id, repo_name, state, error, files, chunks, .. } = job;
        match state {
            JobState::Done => return Ok(Json(Indexed { status: "indexed", chunks, files, repo_name })),
            JobState::Failed => return Err(Refusal::invalid(error.unwrap_or_default())),
            JobState::Queued | JobState::Running => {}
        }
        if service.stop.run_until_cancelled(tokio::time::sleep(POLL)).await.is_none() {
            let message = format!("the server is stopping; when it is back, see /api/jobs/{id}");
            return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message));
        }
        job = caller.context.call(ShowJob { id }).await?;
    }
}

type Accepted = Result<(StatusCode, Json<Job>), Refusal>;

/// Starts indexing a repository.
#[utoipa::path(post, path = "/api/jobs", request_body = SubmitJob, responses((status = ACCEPTED, body = Job)))]
pub(super) async fn submit(caller: Permitted<SubmitJob>, Body(request): Body<SubmitJob>) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(caller.call(request).await?.into())))
}

/// Starts fetching a repository's new commits and indexing what changed.
#[utoipa::path(
    post, path = "/api/repositories/{name}/refresh", params(("name" = String, Path)),
    responses((status = ACCEPTED, body = Job))
)]
pub(super) async fn refresh(caller: Permitted<RefreshRepository>, Segment(name): Segment) -> Accepted {
    Ok((StatusCode::ACCEPTED, Json(caller.call(RefreshRepository { name }).await?.into())))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Jobs {
    jobs: Vec<Job>,
}

/// Recent jobs, the latest first.
#[utoipa::path(get, path = "/api/jobs", operation_id = "jobs", responses((status = OK, body = Jobs)))]
pub(super) async fn list(caller: Permitted<ListJobs>) -> JsonReply<Jobs> {
    Ok(Json(Jobs { jobs: caller.call(ListJobs).await?.into_iter().map(Job::from).collect() }))
}

/// How far a job has come.
#[utoipa::path(get, path = "/api/jobs/{id}", params(("id" = String, Path)), responses((status = OK, body = Job)))]
pub(super) async fn job(caller: Permitted<ShowJob>, Segment(id): Segment) -> JsonReply<Job> {
    Ok(Json(caller.call(ShowJob { id }).await?.into()))
}

/// Cancels a job that waits or runs.
#[utoipa::path(delete, path = "/api/jobs/{id}", params(("id" = String, Path)), responses((status = OK, body = Job)))]
pub(super) async fn cancel(caller: Permitted<CancelJob>, Segment(id): Segment) -> JsonReply<Job> {
    Ok(Json(caller.call(CancelJob { id }).await?.into()))
}
