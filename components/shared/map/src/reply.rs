//! What the map answers with.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Definition {
    /// Qualified within its file, such as `Cart.total`.
    pub symbol: String,
    /// Such as `function`, `method`, `class`, `constant` or `test`.
    pub kind: String,
    pub file_path: String,
    pub line: u32,
    pub end_line: u32,
}

/// A line at which one definition leads to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Edge {
    pub file_path: String,
    pub line: u32,
    /// `call`, `value`, `type`, `inherit`, `import` or `override`; and for what is named by a string, `define` or `read`.
    pub role: String,
    /// The definition that holds the line, if any does.
    pub from: Option<Definition>,
    pub to: Definition,
    /// The method of an interface or a base class that the line names, if it reaches `to` only through that.
    pub through: Option<String>,
    /// How many edges lie between the target and this one, itself included.
    pub distance: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edges {
    /// Known from scopes, imports and types.
    pub resolved: Vec<Edge>,
    /// The name fits, and nothing rules them out.
    pub possible: Vec<Edge>,
    /// Whether a search of several steps stopped at its limit, so that there may be more.
    pub is_cut_short: bool,
}

/// The reply to a query about a name.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// What the name was taken to mean. A route, a variable of the environment or a file has no definition.
    pub target: Option<Definition>,
    /// What else it could mean.
    pub others: Vec<Definition>,
    /// Whether one of those is as likely to be meant as the target.
    pub is_ambiguous: bool,
    pub edges: Edges,
    /// For an outline.
    pub definitions: Vec<Definition>,
}
