//! Lists the lines that match a regular expression.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Clock;
use inquest_pipeline::types::Evidence;
use inquest_pipeline::{Matches, Pattern};
use serde::{Deserialize, Serialize};

use super::request::Request;
use super::scope::Scope;
use crate::corpus::Corpus;
use crate::excerpt::Excerpts;
use crate::fault::Fault;
use crate::grep::grep;
use crate::origin::Origin;

const MATCHES: u32 = 100;
/// For any caller but the terminal.
const MOST_MATCHES: u32 = 1_000;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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

impl Request for Grep {
    type Reply = GrepResults;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn check(&self, origin: Origin) -> Result<(), Fault> {
        if origin != Origin::Terminal && !(1..=MOST_MATCHES).contains(&self.limit.unwrap_or(MATCHES)) {
            return Err(Fault::invalid(format!("give a limit from 1 to {MOST_MATCHES}")));
        }
        Ok(())
    }

    fn answer(self, corpus: &Corpus, _: Origin, clock: &Arc<dyn Clock>) -> Result<GrepResults> {
        let Self { pattern, paths, ignore_case, fixed, limit, .. } = self;
        let excerpts = Excerpts::about(&pattern);
        let expression = if fixed { regex::escape(&pattern) } else { pattern };
        let pattern =
            Pattern { expression, ignores_case: ignore_case, paths, limit: limit.unwrap_or(MATCHES) };
        let Matches { lines, total, files, is_cut_short } = grep(corpus, &pattern, clock)?;
        let matches = lines.into_iter().map(|line| matching_line(line, &excerpts)).collect();
        Ok(GrepResults { matches, total, files, is_cut_short, warnings: corpus.notes() })
    }
}

fn matching_line(evidence: Evidence, excerpts: &Excerpts) -> MatchingLine {
    let Evidence { repository, path, name, start_line, content, .. } = evidence;
    let text = excerpts.of_line(&content.unwrap_or_default()).to_owned();
    MatchingLine { repo_name: repository, file_path: path, line: start_line, text, chunk_name: name }
}
