//! Lists the code that best matches a query, with no model.

use anyhow::Result;
use inquest_engine::{Corpus, Excerpts, Fault, Found, OpenRepository, Origin, Query, Signal, check_question};
use inquest_pipeline::spelling::suggest;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::context::{Context, Operation, Permission};
use crate::scope::Scope;

const RESULTS: usize = 10;
/// These two limits apply only to callers from the network.
const MOST_RESULTS: usize = 200;
const MOST_FILTERS: usize = 100;

#[derive(Default, Deserialize, ToSchema)]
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

#[derive(Serialize, ToSchema)]
#[schema(as = Results)]
pub struct SearchResults {
    pub results: Vec<SearchResult>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, ToSchema)]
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
    #[schema(value_type = Option<Vec<Object>>)]
    pub signals: Option<Vec<Signal>>,
}

impl Operation for Search {
    type Output = SearchResults;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<SearchResults> {
        let Self { query: text, scope, limit, files, paths, languages, explain } = self;
        let origin = context.caller.origin;
        check_question(&text)?;
        let limit = limit.unwrap_or(RESULTS);
        let is_within_limits =
            (1..=MOST_RESULTS).contains(&limit) && paths.len() + languages.len() <= MOST_FILTERS;
        if origin == Origin::Network && !is_within_limits {
            let limits = format!(
                "give a limit from 1 to {MOST_RESULTS}, and up to {MOST_FILTERS} paths and languages"
            );
            return Err(Fault::invalid(limits).into());
        }
        let languages: Vec<String> = languages.iter().map(|language| language.to_lowercase()).collect();
        let query = Query { text, limit, paths, languages, per_file: files.then_some(1), ..Query::default() };

        let repositories = scope.open(context).await?;
        let corpus = Corpus::new(repositories, context.lookup_slot().await?);
        let search = move |corpus: &Corpus| {
            let absent = absent_language(corpus.repositories(), &query.languages);
            // A person has probably misspelt it. A program may send one list to every repository.
            if let (Some(problem), Origin::Terminal) = (&absent, origin) {
                return Err(Fault::invalid(problem).into());
            }
            let excerpts = Excerpts::about(&query.text);
            let results =
                corpus.search(query)?.into_iter().map(|found| result(found, &excerpts, explain)).collect();
            Ok(SearchResults { results, warnings: corpus.notes().into_iter().chain(absent).collect() })
        };
        corpus.read(search).await
    }
}

/// Says so if no file is in one of the wanted languages, which would look just like a search that found nothing.
fn absent_language(repositories: &[OpenRepository], wanted: &[String]) -> Option<String> {
    if wanted.is_empty() {
        return None;
    }
    let languages = repositories.iter().flat_map(|opened| opened.summary().languages);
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
