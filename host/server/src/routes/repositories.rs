//! The registered repositories, and their files.

use std::sync::Arc;

use anyhow::Context;
use axum::Json;
use inquest_engine::{Events, Lines, Status};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Shared;
use crate::error::Answer;
use crate::extract::{Parameters, Segment};
use crate::guard::Full;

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
        let (files, chunks, lines, languages) =
            (summary.files, summary.chunks, summary.lines, summary.languages);
        Self { name, location, is_remote, commit, files, chunks, lines, languages, vector_coverage, problem }
    }
}

/// The repositories that can be asked.
#[utoipa::path(
    get, path = "/api/repositories", operation_id = "repositories", responses((status = OK, body = RepositoryList))
)]
pub(super) async fn list(service: Shared) -> Answer<RepositoryList> {
    let _place = service.lookups.enter().await?;
    let repositories = service.engine.repositories().await?.into_iter().map(Repository::from).collect();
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
pub(super) async fn remove(service: Shared, _: Full, Segment(name): Segment) -> Answer<Removed> {
    service.engine.remove_registered(&name).await?;
    Ok(Json(Removed { status: "removed" }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Span {
    path: String,
    /// The first line, counted from 1.
    start: Option<u32>,
    end: Option<u32>,
}

/// A file's lines, as the index has them.
#[utoipa::path(
    get, path = "/api/repositories/{name}/file", params(("name" = String, Path), Span),
    responses((status = OK, body = Lines))
)]
pub(super) async fn file(
    service: Shared,
    Segment(name): Segment,
    Parameters(span): Parameters<Span>,
) -> Answer<Lines> {
    let _place = service.lookups.enter().await?;
    let silence: Events = Arc::new(|_| {});
    let corpus = service.engine.registered_corpus(&[name], &silence).await?;
    let opened = corpus.repositories().next().context("the repository was not opened")?;
    Ok(Json(opened.lines(&span.path, span.start.unwrap_or(1), span.end.unwrap_or(u32::MAX))?))
}
