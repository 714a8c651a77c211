//! The registered repositories.

use axum::Json;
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
}

impl From<Status> for Repository {
    fn from(
        Status { name, location, is_remote, commit, summary, vector_coverage, problem, .. }: Status,
    ) -> Self {
        let inquest_engine::Summary { files, chunks, lines, languages, .. } = summary;
        Self { name, location, is_remote, commit, files, chunks, lines, languages, vector_coverage, problem }
    }
}

/// The repositories that can be asked.
#[utoipa::path(
    get, path = "/api/repositories", operation_id = "repositories", responses((status = OK, body = RepositoryList))
)]
pub(super) async fn list(caller: Permitted<ListRepositories>) -> JsonReply<RepositoryList> {
    let repositories = caller.call(ListRepositories).await?.into_iter().map(Repository::from).collect();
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
