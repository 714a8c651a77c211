//! Lists the lines that match a regular expression.

use anyhow::Result;
use inquest_engine::{Corpus, Excerpts, Fault, Origin, grep};
use inquest_pipeline::types::Evidence;
use inquest_pipeline::{Matches, Pattern};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::context::{Context, Operation, Permission};
use crate::scope::Scope;

const MATCHES: u32 = 100;
/// For any caller but the terminal.
const MOST_MATCHES: u32 = 1_000;

#[derive(Default, Deserialize, ToSchema)]
pub struct Grep {
    /// A regular expression in the syntax of Rust's `regex` crate, which is matched against each line.
    pub pattern: String,
    #[serde(flatten)]
    pub scope: Scope,
    /// Keeps files under these folders or matching these globs.
    #[serde(default)]
    pub paths: Vec<String>,
    #[serde(default)]
    pub ignore_case: bool,
    /// Takes the pattern as plain text.
    #[serde(default)]
    pub fixed: bool,
    /// From 1 to 1,000; 100 if left out.
    pub limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct GrepResults {
    /// Those of source files come first, and then they go by path.
    pub matches: Vec<MatchingLine>,
    /// How many lines match in all, and in how many files.
    pub total: u32,
    pub files: u32,
    /// Whether time ran out, so that there may be more.
    pub is_cut_short: bool,
    pub warnings: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct MatchingLine {
    pub repo_name: String,
    pub file_path: String,
    pub line: u32,
    /// Of a very long line, the part around the pattern's words.
    pub text: String,
    /// The definition that holds the line, or empty.
    pub chunk_name: String,
}

impl GrepResults {
    /// Such as `100 of 240 lines, in 31 files.`
    pub fn summary(&self) -> String {
        let plural = |count: u32| if count == 1 { "" } else { "s" };
        let Self { matches, total, files, .. } = self;
        let counts = match total {
            0 => "No line matches.".to_owned(),
            _ => format!(
                "{} of {total} line{}, in {files} file{}.",
                matches.len(),
                plural(*total),
                plural(*files)
            ),
        };
        if self.is_cut_short { counts + " Time ran out, so there may be more; give a path." } else { counts }
    }
}

impl Operation for Grep {
    type Output = GrepResults;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<GrepResults> {
        let Self { pattern, scope, paths, ignore_case, fixed, limit } = self;
        let limit = limit.unwrap_or(MATCHES);
        if context.caller.origin != Origin::Terminal && !(1..=MOST_MATCHES).contains(&limit) {
            return Err(Fault::invalid(format!("give a limit from 1 to {MOST_MATCHES}")).into());
        }
        let excerpts = Excerpts::about(&pattern);
        let expression = if fixed { regex::escape(&pattern) } else { pattern };
        let repositories = scope.open(context).await?;
        let corpus = Corpus::new(repositories, context.lookup_slot().await?);
        let pattern = Pattern { expression, ignores_case: ignore_case, paths, limit };
        let Matches { lines, total, files, is_cut_short } = grep(corpus.clone(), pattern).await?;
        let matches = lines.into_iter().map(|line| matching_line(line, &excerpts)).collect();
        Ok(GrepResults { matches, total, files, is_cut_short, warnings: corpus.notes() })
    }
}

fn matching_line(evidence: Evidence, excerpts: &Excerpts) -> MatchingLine {
    let Evidence { repository, path, name, start_line, content, .. } = evidence;
    let text = excerpts.of_line(&content.unwrap_or_default()).to_owned();
    MatchingLine { repo_name: repository, file_path: path, line: start_line, text, chunk_name: name }
}
