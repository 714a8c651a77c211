//! Lists the code that best matches a query, with no model.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Clock;
use inquest_pipeline::spelling::suggest;
use inquest_search::{Query, Signal};
use serde::{Deserialize, Serialize};

use super::request::Request;
use super::scope::Scope;
use crate::corpus::{Corpus, Found};
use crate::excerpt::Excerpts;
use crate::fault::Fault;
use crate::origin::Origin;
use crate::question::check_question;

const RESULTS: usize = 10;
/// These two limits apply only to callers from the network.
const MOST_RESULTS: usize = 200;
const MOST_FILTERS: usize = 100;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Search {
    pub query: String,
    #[serde(flatten)]
    pub scope: Scope,
    /// From 1 to 200; 10 if left out.
    #[serde(alias = "k")]
    pub limit: Option<usize>,
    /// Gives the best hit of each file.
    #[serde(default)]
    pub files: bool,
    /// Keeps files under these folders or matching these globs.
    #[serde(default)]
    pub paths: Vec<String>,
    #[serde(default)]
    pub languages: Vec<String>,
    /// Adds why each hit ranks where it does.
    #[serde(default)]
    pub explain: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "openapi", schema(as = Results))]
pub struct SearchResults {
    pub results: Vec<SearchResult>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SearchResult {
    pub file_path: String,
    pub chunk_name: String,
    pub start_line: u32,
    pub end_line: u32,
    /// From 0 to 1.
    pub score: f64,
    pub content: String,
    pub chunk_type: String,
    pub language: String,
    pub repo_name: String,
    /// Why it ranks where it does: each has a `name`, a `value` and a `detail`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<Object>>))]
    pub signals: Option<Vec<Signal>>,
}

impl Request for Search {
    type Reply = SearchResults;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn check(&self, origin: Origin) -> Result<(), Fault> {
        check_question(&self.query)?;
        let is_within_limits = (1..=MOST_RESULTS).contains(&self.limit.unwrap_or(RESULTS))
            && self.paths.len() + self.languages.len() <= MOST_FILTERS;
        if origin == Origin::Network && !is_within_limits {
            return Err(Fault::invalid(format!(
                "give a limit from 1 to {MOST_RESULTS}, and up to {MOST_FILTERS} paths and languages"
            )));
        }
        Ok(())
    }

    fn answer(self, corpus: &Corpus, origin: Origin, _: &Arc<dyn Clock>) -> Result<SearchResults> {
        let Self { query: text, limit, files, paths, languages, explain, .. } = self;
        let languages: Vec<String> = languages.iter().map(|language| language.to_lowercase()).collect();
        let absent = absent_language(corpus, &languages);
        // A person has probably misspelt it. A program may send one list to every repository.
        if let (Some(problem), Origin::Terminal) = (&absent, origin) {
            return Err(Fault::invalid(problem).into());
        }
        let excerpts = Excerpts::about(&text);
        let limit = limit.unwrap_or(RESULTS);
        let query = Query { text, limit, paths, languages, per_file: files.then_some(1), ..Query::default() };
        let results =
            corpus.search(query)?.into_iter().map(|found| result(found, &excerpts, explain)).collect();
        Ok(SearchResults { results, warnings: corpus.notes().into_iter().chain(absent).collect() })
    }
}

/// Says so if no file is in one of the wanted languages, which would look just like a search that found nothing.
fn absent_language(corpus: &Corpus, wanted: &[String]) -> Option<String> {
    if wanted.is_empty() {
        return None;
    }
    let languages = corpus.repositories().flat_map(|opened| opened.snapshot().summary().languages);
    let present: Vec<String> = languages.map(|(name, _)| name).collect();
    let absent = wanted.iter().find(|language| !present.contains(language))?;
    let advice = suggest(absent, present.iter().map(String::as_str));
    Some(format!("no file here is in the language `{absent}`. {advice}"))
}

fn result(Found { repository, mut hit }: Found, excerpts: &Excerpts, explain: bool) -> SearchResult {
    excerpts.shorten(&mut hit.chunk.content, hit.chunk.start_line, &mut hit.chunk.end_line);
    SearchResult {
        file_path: hit.chunk.path,
        chunk_name: hit.chunk.name,
        start_line: hit.chunk.start_line,
        end_line: hit.chunk.end_line,
        score: hit.score,
        content: hit.chunk.content,
        chunk_type: hit.chunk.kind,
        language: hit.chunk.language,
        repo_name: repository,
        signals: explain.then_some(hit.signals),
    }
}
