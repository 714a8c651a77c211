//! The registered repositories.

use axum::Json;
use inquest_operations::jobs::{LastRefresh, ListRefreshes};
use inquest_operations::repositories::{ListRepositories, RemoveRepository, Status};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::JsonReply;
use crate::extract::{Permitted, Segment};

#[derive(Serialize, ToSchema)]
pub(super) struct RepositoryList {
    repositories: Vec<Repository>,
}

#[derive(Serialize, ToSchema)]
struct Repository {
    name: String,
    location: String,
    is_remote: bool,
    /// The commit that a repository added by URL is asked at.
    commit: Option<String>,
    files: usize,
    chunks: usize,
    lines: usize,
    /// Pairs of a language and its number of files, the most common first.
    languages: Vec<(String, usize)>,
    /// The share of its chunks that have a vector.
    vector_coverage: f32,
    /// Why it cannot be asked here.
    problem: Option<String>,
    /// As in a reply's `repository_ids`. This and the next two are absent while the database is down.
    id: Option<String>,
    /// When it was last indexed or refreshed, in seconds since 1970.
    refreshed_at: Option<i64>,
    /// Why the latest refresh failed, if it did.
    refresh_error: Option<String>,
}

impl Repository {
    fn new(status: Status, refreshes: &[LastRefresh]) -> Self {
        let Status { name, location, is_remote, commit, summary, vector_coverage, problem, .. } = status;
        let inquest_engine::Summary { files, chunks, lines, languages, .. } = summary;
        let last = refreshes.iter().find(|last| last.repository.name == name);
        Self {
            name,
            location,
            is_remote,
            commit,
            files,
            chunks,
            lines,
            languages,
            vector_coverage,
            problem,
            id: last.map(|last| last.repository.id()),
            refreshed_at: last.and_then(|last| last.succeeded_at),
            refresh_error: last.and_then(|last| last.error.clone()),
        }
    }
}

/// The repositories that can be asked.
#[utoipa::path(
    get, path = "/api/repositories", operation_id = "repositories", responses((status = OK, body = RepositoryList))
)]
pub(super) async fn list(caller: Permitted<ListRepositories>) -> JsonReply<RepositoryList> {
    let statuses = caller.call(ListRepositories).await?;
    let refreshes = caller.context.call(ListRefreshes).await.unwrap_or_default();
    let repositories = statuses.into_iter().map(|status| Repository::new(status, &refreshes)).collect();
    Ok(Json(RepositoryList { repositories }))
}

#[derive(Serialize, ToSchema)]
pub(super) struct Removed {
    status: &'static str,
}

/// Deletes a repository's index and clone. Its traces and a folder of yours stay.
#[utoipa::path(
    delete, path = "/api/repositories/{name}", params(("name" = String, Path)), responses((status = OK, body = Removed))
)]
pub(super) async fn remove(
    caller: Permitted<RemoveRepository>,
    Segment(name): Segment,
) -> JsonReply<Removed> {
    caller.call(RemoveRepository { repository: name }).await?;
    Ok(Json(Removed { status: "removed" }))
}
