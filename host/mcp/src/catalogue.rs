//! The tools on offer, and what each says of itself.

use std::sync::Arc;

use inquest_engine::graph::Access;
use inquest_graph::signature::Kind::{Count, Text};
use inquest_graph::signature::{self, ANY, Parameter, TEXTS, optional, required};
use inquest_graph::{Effect, TOOLS};
use rmcp::model::{Tool, ToolAnnotations};

/// One of Inquest's own tools. None of them changes a repository.
#[derive(Clone, Copy)]
pub(crate) enum Own {
    Ask,
    Search,
    Read,
    History,
    ListRepositories,
}

const OWN: [Own; 5] = [Own::Ask, Own::Search, Own::Read, Own::History, Own::ListRepositories];

const REPO: Parameter = optional("repo", Text).about("From list_repositories. Default: the current one.");
const START: Parameter = optional("startLine", Count(1, ANY));
const END: Parameter = optional("endLine", Count(1, ANY));
const LIMIT: Parameter = optional("limit", Count(1, 50));
const ASK: &[Parameter] = &[
    required("question", Text),
    REPO,
    optional("preset", Text).about("Such as offline, standard, or graph for callers and impact."),
    optional("sessionId", Text).about("From an earlier answer, to follow it up."),
];
const SEARCH: &[Parameter] =
    &[required("query", Text), REPO, optional("paths", TEXTS).about("Folders or globs."), LIMIT];
const READ: &[Parameter] = &[required("path", Text), REPO, START, END];
const HISTORY: &[Parameter] = &[optional("path", Text), START, END, optional("query", Text), REPO, LIMIT];

impl Own {
    /// Its name, its description and its parameters.
    pub fn declaration(self) -> (&'static str, &'static str, &'static [Parameter]) {
        match self {
            Self::Ask => {
                ("ask", "Answer a question about a repository, with checked citations and a confidence.", ASK)
            }
            Self::Search => {
                ("search", "Find the code that best matches words, a symbol or an error message.", SEARCH)
            }
            Self::Read => ("read", "Read a file's lines, 400 at most.", READ),
            Self::History => {
                ("history", "The commits that explain some lines (path) or a topic (query).", HISTORY)
            }
            Self::ListRepositories => ("list_repositories", "List the indexed repositories.", &[]),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Offer {
    Own(Own),
    Graph(&'static inquest_graph::Tool),
}

impl Offer {
    fn all() -> impl Iterator<Item = Self> {
        OWN.into_iter().map(Self::Own).chain(TOOLS.iter().map(Self::Graph))
    }

    fn name(self) -> String {
        match self {
            Self::Own(tool) => tool.declaration().0.to_owned(),
            Self::Graph(tool) => tool.full_name(),
        }
    }

    /// A tool that is not listed is still found, so that calling it says why it is not.
    pub fn named(name: &str) -> Result<Self, String> {
        Self::all().find(|offer| offer.name() == name).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(Self::name).collect();
            signature::unknown("tool", name, &names.iter().map(String::as_str).collect::<Vec<_>>())
        })
    }

    fn describe(self, access: Access) -> Tool {
        let (description, parameters, effect, reaches_out) = match self {
            Self::Graph(tool) => (tool.description, tool.parameters, tool.effect, false),
            Self::Own(tool) => {
                let (_, description, parameters) = tool.declaration();
                // A question may go to a provider, and a local caller's repository may be a URL.
                let reaches_out = matches!(tool, Own::Ask) || (!access.confined && !parameters.is_empty());
                (description, parameters, Effect::Reads, reaches_out)
            }
        };
        let effect = if access.may_change { effect } else { Effect::Reads };
        let annotations = ToolAnnotations::new()
            .read_only(effect == Effect::Reads)
            .destructive(effect == Effect::Destroys)
            .open_world(reaches_out);
        Tool::new(self.name(), description, Arc::new(signature::schema(parameters)))
            .with_annotations(annotations)
    }
}

pub(crate) fn listing(access: Access, has_graph: bool) -> Vec<Tool> {
    let is_usable = |offer: &Offer| match offer {
        Offer::Own(_) => true,
        Offer::Graph(tool) => has_graph && (access.may_change || tool.can_read()),
    };
    Offer::all().filter(is_usable).map(|offer| offer.describe(access)).collect()
}
