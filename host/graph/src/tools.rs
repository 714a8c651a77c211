//! The fourteen tools, as every front end offers them.

use crate::Error;
use crate::signature::Kind::{Choice, Count, Flag, List, Record, Text};
use crate::signature::{self, ANY, Kind, Parameter, TEXTS, optional, required};

const PREFIX: &str = "codebase_";
/// The most that a tool can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Reads,
    Adds,
    /// It can lose something that cannot be made again.
    Destroys,
}

pub struct Tool {
    /// As the program knows it, with no prefix.
    pub name: &'static str,
    pub description: &'static str,
    pub effect: Effect,
    pub parameters: &'static [Parameter],
}

const fn reads(name: &'static str, description: &'static str, parameters: &'static [Parameter]) -> Tool {
    Tool { name, description, effect: Effect::Reads, parameters }
}

impl Tool {
    const fn with_effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    /// With or without its prefix.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        let bare = name.strip_prefix(PREFIX).unwrap_or(name);
        let unknown = || signature::unknown("graph tool", bare, &TOOLS.each_ref().map(|tool| tool.name));
        TOOLS.iter().find(|tool| tool.name == bare).ok_or_else(|| Error::Invalid(unknown()))
    }

    pub fn full_name(&self) -> String {
        format!("{PREFIX}{}", self.name)
    }

    /// Whether it is of any use to a caller who may not change the graph.
    pub fn can_read(&self) -> bool {
        self.effect == Effect::Reads || self.name == "manage_adr"
    }
}

const PROJECT: Parameter = optional("project", Text);
const LIMIT: Parameter = optional("limit", Count(1, 5_000));
const OFFSET: Parameter = optional("offset", Count(0, ANY));
const DEPTH: Parameter = optional("depth", Count(1, 15));
const DIRECTION: Parameter = optional("direction", Choice(&["inbound", "outbound", "both"]));
const FILE_PATTERN: Parameter = optional("filePattern", Text).about("glob");
const ASPECT: Kind = Choice(&[
    "all",
    "overview",
    "structure",
    "dependencies",
    "routes",
    "languages",
    "packages",
    "entry_points",
    "hotspots",
    "boundaries",
    "layers",
    "file_tree",
    "clusters",
    "cycles",
]);
const TRACE: Kind =
    Record(&[required("caller", Text), required("callee", Text), optional("count", Count(0, ANY))]);

pub static TOOLS: [Tool; 14] = [
    reads(
        "list_projects",
        "List the indexed projects.",
        &[optional("limit", Count(1, 100)), OFFSET, optional("includeDetails", Flag)],
    ),
    reads(
        "index_repository",
        "Build or refresh a repository's graph.",
        &[
            required("repoPath", Text),
            optional("mode", Choice(&["full", "moderate", "fast", "cross-repo-intelligence"])),
            optional("name", Text),
            optional("targetProjects", TEXTS),
        ],
    )
    .with_effect(Effect::Adds),
    reads("index_status", "A graph's size, and whether it is stale.", &[PROJECT, optional("verbose", Flag)]),
    reads(
        "search_graph",
        "Find symbols by words (query) or by pattern.",
        &[
            PROJECT,
            optional("query", Text),
            optional("namePattern", Text).about("regex"),
            optional("label", Text).about("Function, Class, Route…"),
            FILE_PATTERN,
            optional("semanticQuery", TEXTS),
            optional("minDegree", Count(0, ANY)),
            optional("maxDegree", Count(0, ANY)),
            optional("fields", TEXTS),
            LIMIT,
            OFFSET,
        ],
    ),
    reads(
        "query_graph",
        "Run read-only Cypher.",
        &[required("query", Text), PROJECT, optional("maxRows", Count(1, ANY))],
    ),
    reads(
        "trace_path",
        "A function's callers (inbound) and callees (outbound), by hop.",
        &[
            required("functionName", Text),
            PROJECT,
            DIRECTION,
            DEPTH,
            optional("mode", Choice(&["calls", "data_flow", "cross_service"])),
            optional("includeTests", Flag),
            optional("riskLabels", Flag),
            LIMIT,
            optional("cursor", Text),
        ],
    ),
    reads(
        "get_code_snippet",
        "A symbol's source.",
        &[required("qualifiedName", Text), PROJECT, optional("includeNeighbors", Flag)],
    ),
    reads("get_graph_schema", "Labels, edge types and properties, for Cypher.", &[PROJECT]),
    reads(
        "get_architecture",
        "A summary of a project or one folder.",
        &[PROJECT, optional("path", Text), optional("aspects", List(&ASPECT))],
    ),
    reads(
        "search_code",
        "Find text, grouped by the symbol that holds it.",
        &[
            required("pattern", Text),
            PROJECT,
            optional("regex", Flag),
            FILE_PATTERN,
            optional("pathFilter", Text).about("regex"),
            optional("mode", Choice(&["compact", "full", "files"])),
            LIMIT,
        ],
    ),
    reads(
        "detect_changes",
        "Files changed since a git ref (default main), and the symbols affected.",
        &[
            PROJECT,
            optional("since", Text),
            optional("baseBranch", Text),
            optional("scope", Choice(&["files", "impact"])),
            DEPTH,
            LIMIT,
        ],
    ),
    reads(
        "manage_adr",
        "Read the architecture decision record, or replace all of it (update).",
        &[PROJECT, optional("mode", Choice(&["get", "sections", "update"])), optional("content", Text)],
    )
    .with_effect(Effect::Destroys),
    reads(
        "ingest_traces",
        "Submit runtime calls. They are counted and not stored.",
        &[required("traces", List(&TRACE)), PROJECT],
    )
    .with_effect(Effect::Adds),
    reads(
        "delete_project",
        "Delete a graph and its decision record, by exact name.",
        &[required("project", Text)],
    )
    .with_effect(Effect::Destroys),
];
