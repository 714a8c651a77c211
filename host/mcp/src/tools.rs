//! Inquest's own tools. Each reads its arguments into an operation's request, and gives the reply as short text.
//! None of them changes a repository.

use anyhow::{Result, anyhow};
use inquest_graph::Object;
use inquest_graph::signature::Kind::{Choice, Count, Flag, Text};
use inquest_graph::signature::{self, ANY, Parameter, TEXTS, optional, required};
use inquest_operations::ask::Ask;
use inquest_operations::grep::Grep;
use inquest_operations::history::History;
use inquest_operations::map::{AskMap, Query};
use inquest_operations::read::Read;
use inquest_operations::repositories::ListRepositories;
use inquest_operations::review::ReviewChange;
use inquest_operations::search::Search;
use inquest_operations::why::Why;
use inquest_operations::{Context, Origin, Scope};

use crate::text;

const HITS: usize = 8;
const MOST_LINES: u32 = 400;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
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

pub(crate) struct OwnTool {
    pub action: Action,
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
}

const REPO: Parameter = optional("repo", Text).about("From list_repositories. Default: the current one.");
const START: Parameter = optional("startLine", Count(1, ANY));
const END: Parameter = optional("endLine", Count(1, ANY));
const LIMIT: Parameter = optional("limit", Count(1, 50));

pub(crate) const OWN_TOOLS: &[OwnTool] = &[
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
    pub async fn call(&self, context: &Context, arguments: Object) -> Result<String> {
        let name = self.name;
        let mut arguments =
            signature::check(self.parameters, arguments).map_err(|fault| anyhow!("{name}: {fault}"))?;
        // The other arguments are named, in snake_case, as the requests' fields are.
        let scope = Scope::of(arguments.remove("repo").and_then(|repo| repo.as_str().map(str::to_owned)));
        let arguments = serde_json::Value::from(arguments);
        match self.action {
            Action::Ask => {
                let request = Ask { scope, ..serde_json::from_value(arguments)? };
                Ok(text::answer(&context.call(request).await?.answer))
            }
            Action::Search => {
                let search: Search = serde_json::from_value(arguments)?;
                let query = search.query.clone();
                let request = Search { scope, limit: search.limit.or(Some(HITS)), ..search };
                Ok(text::hits(&query, &context.call(request).await?))
            }
            Action::Grep => {
                Ok(text::matches(&context.call(Grep { scope, ..serde_json::from_value(arguments)? }).await?))
            }
            Action::Map => {
                Ok(text::map(&context.call(AskMap { scope, ..serde_json::from_value(arguments)? }).await?))
            }
            Action::Read => {
                let Read { path, start_line, end_line, .. } = serde_json::from_value(arguments)?;
                let last_allowed = start_line.unwrap_or(1).saturating_add(MOST_LINES - 1);
                let end_line = Some(end_line.unwrap_or(u32::MAX).min(last_allowed));
                Ok(text::lines(&context.call(Read { scope, path, start_line, end_line }).await?))
            }
            Action::History => {
                let request = History { scope, ..serde_json::from_value(arguments)? };
                Ok(text::commits(&context.call(request).await?))
            }
            Action::Why => {
                let request = Why { scope, ..serde_json::from_value(arguments)? };
                Ok(text::answer(&context.call(request).await?.answer))
            }
            Action::Review => {
                let request = ReviewChange { scope, ..serde_json::from_value(arguments)? };
                Ok(text::review(&context.call(request).await?.0))
            }
            Action::ListRepositories => {
                let is_local = context.caller.origin != Origin::Network;
                Ok(text::repositories(&context.call(ListRepositories).await?, is_local))
            }
        }
    }
}
