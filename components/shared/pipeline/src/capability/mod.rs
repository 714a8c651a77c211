//! The capabilities that an agent imports, one to a file, and the lists that a new one joins: the grants, and the
//! lookups that the host answers.

mod conversation;
mod gate;
mod graph;
mod history;
mod map;
mod model;
mod outcome;
pub mod provider;
mod search;

use serde::{Deserialize, Serialize};

pub use gate::{CallResult, Gate, Services};

use crate::history::{Event, Extent};
use crate::map::Request;
use crate::named_enum::named_enum;
use crate::types::{Evidence, Query};
use crate::{Pattern, Span};

named_enum! {
    /// Something outside itself that a stage can be allowed to reach. All but `graph_write` are named after an
    /// interface in `wit/`.
    Capability {
        Model = "model",
        Search = "search",
        Map = "map",
        History = "history",
        Graph = "graph",
        GraphWrite = "graph_write",
    }
}

/// What a capability asks the host. A Spin edge sends it to a host that may be of another release, so it may gain
/// cases and optional fields, and lose none.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lookup {
    Find(Query),
    Definitions {
        symbol: String,
        limit: usize,
    },
    References {
        symbol: String,
        limit: usize,
    },
    Read {
        path: String,
        line: u32,
        /// The one to read, if several have the path.
        repository: Option<String>,
    },
    Outline {
        limit: usize,
    },
    Lines(Vec<Span>),
    Grep(Pattern),
    Map(Vec<Request>),
    Parts {
        repository: String,
        folder: String,
        with_uses: bool,
    },
    Explain {
        text: String,
        evidence: Vec<Evidence>,
        limit: usize,
    },
    Trace {
        text: String,
        evidence: Vec<Evidence>,
        event: Event,
        limit: usize,
    },
    Changes {
        extent: Extent,
        text: String,
        evidence: Vec<Evidence>,
        paths: Vec<String>,
        limit: usize,
    },
    People {
        evidence: Vec<Evidence>,
        paths: Vec<String>,
        limit: usize,
    },
    Diff {
        revisions: String,
        paths: Vec<String>,
        limit: usize,
    },
    Review,
    Walk(Walk),
    GraphGuide,
    GraphTools {
        may_change: bool,
    },
    GraphCallChanges {
        tool: String,
        arguments: String,
    },
    GraphCall {
        tool: String,
        arguments: String,
        may_change: bool,
    },
    /// Which of these names from an answer are nowhere in the repositories.
    UnknownNames(Vec<String>),
}

impl Lookup {
    /// Whether it waits on git.
    pub fn reads_history(&self) -> bool {
        matches!(
            self,
            Self::Explain { .. }
                | Self::Trace { .. }
                | Self::Changes { .. }
                | Self::People { .. }
                | Self::Diff { .. }
                | Self::Review
        )
    }

    /// The evidence that it carries.
    pub fn evidence_mut(&mut self) -> &mut [Evidence] {
        match self {
            Self::Explain { evidence, .. }
            | Self::Trace { evidence, .. }
            | Self::Changes { evidence, .. }
            | Self::People { evidence, .. } => evidence,
            Self::Walk(walk) => std::slice::from_mut(&mut walk.definition),
            _ => &mut [],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Towards {
    Callers,
    Callees,
}

/// A way through the call graph, from a symbol and the evidence that defines it.
#[derive(Serialize, Deserialize)]
pub struct Walk {
    pub definition: Evidence,
    pub symbol: String,
    pub towards: Towards,
    pub depth: u32,
    pub limit: usize,
}
