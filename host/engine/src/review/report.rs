//! What a review finds.

use std::collections::HashSet;

use inquest_pipeline::reply::Answer;
use inquest_pipeline::types::Commit;
use serde::Serialize;
use utoipa::ToSchema;

use crate::past::How;

#[derive(Clone, Default, Serialize, ToSchema)]
pub struct Review {
    pub repo_name: String,
    /// Written by the agents from the rest, if a model is in use.
    pub summary: Option<Answer>,
    /// Every file that the change touches.
    pub files: Vec<String>,
    pub changed: Vec<Changed>,
    /// Those that the change leaves behind come first.
    pub callers: Vec<Caller>,
    /// The most relevant first. Each file is named once before any is named again.
    pub tests: Vec<Test>,
    /// Changed functions that no test reaches within four calls.
    pub untested: Vec<String>,
    pub often_changed_with: Vec<Companion>,
    /// Earlier fixes whose lines the change takes out.
    pub undone: Vec<Undone>,
    pub reviewers: Vec<Reviewer>,
    /// What was not looked at.
    pub gaps: Vec<String>,
    pub warnings: Vec<String>,
    /// The files whose lines the snapshot does not have as the change leaves them.
    #[serde(skip)]
    pub(super) not_in_snapshot: HashSet<String>,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = ChangedSymbol)]
pub struct Changed {
    pub symbol: String,
    pub file_path: String,
    pub change: How,
    /// Such as `function`, `class` or `test`.
    pub kind: String,
    /// Before the change for a symbol that is removed, and otherwise after it.
    pub line: u32,
    pub end_line: u32,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = ChangedCaller)]
pub struct Caller {
    /// The definition that holds the call. Empty at the top of a file.
    pub symbol: String,
    pub file_path: String,
    pub line: u32,
    /// The changed symbol.
    pub calls: String,
    /// Whether the change edits this call.
    pub updated: bool,
    /// Whether it is not updated, although what it calls is removed or no longer takes the same arguments.
    pub left_behind: bool,
    /// `resolved`, or `possible` if only the name fits.
    pub certainty: &'static str,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = TestToRun)]
pub struct Test {
    pub file_path: String,
    /// Empty if it is the file as a whole.
    pub name: String,
    pub line: u32,
    pub reason: String,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Companion {
    pub file_path: String,
    /// It changed in `together` of the `of` commits that changed the file `with`.
    pub with: String,
    pub together: usize,
    pub of: usize,
}

#[derive(Clone, Serialize, ToSchema)]
#[schema(as = UndoneFix)]
pub struct Undone {
    pub commit: String,
    pub timestamp: String,
    pub author: String,
    pub subject: String,
    /// The start of its message's body. Empty if it has none.
    pub reason: String,
    /// The first line of the fix that is taken out, as it was before the change.
    pub file_path: String,
    pub line: u32,
    pub text: String,
    #[serde(skip)]
    pub(super) record: Commit,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct Reviewer {
    pub name: String,
    pub reason: String,
}

impl Changed {
    /// `is removed`, `has a new signature`.
    pub fn what_happened(&self) -> &'static str {
        match self.change {
            How::Added => "is new",
            How::Modified => "is modified",
            How::Signature => "has a new signature",
            How::Removed => "is removed",
        }
    }
}
