//! Lists the code that best matches a query.

use std::sync::Arc;

use axum::Json;
use inquest_engine::{Events, Query, SearchResult};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ask::{Repositories, check_text};
use crate::Shared;
use crate::error::{Answer, Refusal};
use crate::extract::Body;

const RESULTS: usize = 10;
const MOST_RESULTS: usize = 200;
const MOST_FILTERS: usize = 100;

#[derive(Deserialize, ToSchema)]
pub(super) struct Search {
    query: String,
    #[serde(flatten)]
    repositories: Repositories,
    /// From 1 to 200; 10 if left out.
    #[serde(alias = "k")]
    limit: Option<usize>,
    /// Gives the best hit of each file.
    #[serde(default)]
    files: bool,
    /// Keeps files under these folders or matching these globs.
    #[serde(default)]
    paths: Vec<String>,
    #[serde(default)]
    languages: Vec<String>,
    /// Adds why each hit ranks where it does.
    #[serde(default)]
    explain: bool,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Results {
    results: Vec<SearchResult>,
    warnings: Vec<String>,
}

/// Searches, with no model.
#[utoipa::path(post, path = "/api/search", request_body = Search, responses((status = OK, body = Results)))]
pub(super) async fn search(service: Shared, Body(search): Body<Search>) -> Answer<Results> {
    let Search { query: text, repositories, limit, files, paths, languages, explain } = search;
    check_text(&text)?;
    let limit = limit.unwrap_or(RESULTS);
    if !(1..=MOST_RESULTS).contains(&limit) || paths.len() + languages.len() > MOST_FILTERS {
        let limits =
            format!("give a limit from 1 to {MOST_RESULTS}, and up to {MOST_FILTERS} paths and languages");
        return Err(Refusal::invalid(limits));
    }
    let _place = service.lookups.enter().await?;
    let silence: Events = Arc::new(|_| {});
    let corpus = repositories.open(&service, &silence).await?;
    let query = Query { text, limit, paths, languages, per_file: files.then_some(1), ..Query::default() };
    let results = corpus.search(query).await?.into_iter().map(|found| found.into_result(explain)).collect();
    Ok(Json(Results { results, warnings: corpus.notes() }))
}
