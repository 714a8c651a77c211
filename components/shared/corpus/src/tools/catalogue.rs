//! The tools, and how their arguments become requests. None of them changes a repository.

use anyhow::{Result, anyhow};
use inquest_map::Query;
use inquest_signature::Kind::{Choice, Count, Flag, Text};
use inquest_signature::{ANY, Object, Parameter, TEXTS, optional, required};
use serde_json::Value;

use crate::requests::Scope;
use crate::requests::read::Read;
use crate::requests::search::Search;

pub const INSTRUCTIONS: &str = "Use ask for a cited answer about a repository, search and read for its code, and \
                            history for the commits behind it.\n";
const HITS: usize = 8;
const MOST_LINES: u32 = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Ask,
    Search,
    Grep,
    Map,
    Read,
    History,
    Why,
    Review,
    ListRepositories,
}

pub struct OwnTool {
    pub action: Action,
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
}

const REPO: Parameter = optional("repo", Text).about("From list_repositories. Default: the current one.");
const START: Parameter = optional("startLine", Count(1, ANY));
const END: Parameter = optional("endLine", Count(1, ANY));
const LIMIT: Parameter = optional("limit", Count(1, 50));

pub const OWN_TOOLS: &[OwnTool] = &[
    OwnTool {
        action: Action::Ask,
        name: "ask",
        description: "Answer a question about a repository, with checked citations and a confidence.",
        parameters: &[
            required("question", Text),
            REPO,
            optional("preset", Text).about("Such as offline or standard."),
            optional("sessionId", Text).about("From an earlier answer, to follow it up."),
            optional("rev", Text).about("A tag, branch or commit to ask about."),
        ],
    },
    OwnTool {
        action: Action::Search,
        name: "search",
        description: "Find the code that best matches words, a symbol or an error message.",
        parameters: &[
            required("query", Text),
            REPO,
            optional("paths", TEXTS).about("Folders or globs."),
            LIMIT,
        ],
    },
    OwnTool {
        action: Action::Grep,
        name: "grep",
        description: "List the lines that match a regular expression.",
        parameters: &[
            required("pattern", Text),
            REPO,
            optional("paths", TEXTS),
            optional("ignoreCase", Flag),
            optional("limit", Count(1, 1_000)),
        ],
    },
    OwnTool {
        action: Action::Map,
        name: "map",
        description: "List a name's callers, uses, tests and so on, resolved by type and complete.",
        parameters: &[
            required("query", Choice(&Query::NAMES)),
            required("target", Text).about("Cart.total, FILE:NAME or FILE:LINE."),
            optional("destination", Text).about("For path."),
            REPO,
            optional("limit", Count(1, 1_000)),
            optional("offset", Count(0, ANY)),
        ],
    },
    OwnTool {
        action: Action::Read,
        name: "read",
        description: "Read a file's lines, 400 at most.",
        parameters: &[required("path", Text), REPO, START, END],
    },
    OwnTool {
        action: Action::History,
        name: "history",
        description: "The commits that explain some lines (path) or a topic (query).",
        parameters: &[optional("path", Text), START, END, optional("query", Text), REPO, LIMIT],
    },
    OwnTool {
        action: Action::Why,
        name: "why",
        description: "Why these lines are as they are: the reason, and its commit.",
        parameters: &[required("path", Text), START, END, REPO],
    },
    OwnTool {
        action: Action::Review,
        name: "review",
        description: "Review a change (default: what is not committed): callers left behind, tests to run, fixes undone.",
        parameters: &[
            optional("rev", Text).about("A commit, A..B or A...B."),
            optional("staged", Flag),
            optional("diff", Text),
            REPO,
        ],
    },
    OwnTool {
        action: Action::ListRepositories,
        name: "list_repositories",
        description: "List the indexed repositories.",
        parameters: &[],
    },
];

impl OwnTool {
    /// The repository, and the other arguments, which are named in snake_case as the requests' fields are.
    pub fn arguments(&self, given: Object) -> Result<(Scope, Value)> {
        let mut arguments = inquest_signature::check(self.parameters, given)
            .map_err(|fault| anyhow!("{}: {fault}", self.name))?;
        let scope = Scope::of(arguments.remove("repo").and_then(|repo| repo.as_str().map(str::to_owned)));
        Ok((scope, arguments.into()))
    }
}

pub fn search_request(scope: Scope, arguments: Value) -> Result<Search> {
    let search: Search = serde_json::from_value(arguments)?;
    Ok(Search { scope, limit: search.limit.or(Some(HITS)), ..search })
}

pub fn read_request(scope: Scope, arguments: Value) -> Result<Read> {
    let Read { path, start_line, end_line, .. } = serde_json::from_value(arguments)?;
    let last_allowed = start_line.unwrap_or(1).saturating_add(MOST_LINES - 1);
    Ok(Read { scope, path, start_line, end_line: Some(end_line.unwrap_or(u32::MAX).min(last_allowed)) })
}
