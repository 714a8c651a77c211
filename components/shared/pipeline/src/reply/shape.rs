//! What an answer lists, as records that a front end can draw: steps, members and people.

use serde::{Deserialize, Serialize};

use crate::Ledger;
use crate::types::Selection;

/// A step of a flow, or a member of a list.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ListedEntry))]
pub struct Entry {
    /// `step` or `member`.
    pub role: String,
    pub name: String,
    /// A claim that quotes it has the same.
    pub evidence_id: String,
    pub repo_name: String,
    pub file_path: String,
    pub line: u32,
}

/// Someone who has worked on what was asked about.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Person {
    pub name: String,
    /// They wrote `lines` of the `all_lines` that were counted.
    pub lines: u32,
    pub all_lines: u32,
    pub commits: u32,
    pub all_commits: u32,
    /// The dates of their first and their latest commit to it.
    pub since: String,
    pub until: String,
    pub repo_name: String,
    pub latest_commit: String,
}

pub(super) fn entries(selections: &[Selection], ledger: &Ledger) -> Vec<Entry> {
    let entry = |selection: &Selection| {
        let evidence = ledger.evidence(&selection.id)?;
        Some(Entry {
            role: selection.reason.clone(),
            name: selection.subject.clone(),
            evidence_id: evidence.id.clone(),
            repo_name: evidence.repository.clone(),
            file_path: evidence.path.clone(),
            line: evidence.start_line,
        })
    };
    selections.iter().filter(|it| matches!(it.reason.as_str(), "step" | "member")).filter_map(entry).collect()
}

/// A navigator gives each as the subject `LINES ALL_LINES COMMITS ALL_COMMITS SINCE NAME` of their latest commit.
pub(super) fn people(selections: &[Selection], ledger: &Ledger) -> Vec<Person> {
    let person = |selection: &Selection| {
        let latest = ledger.commit(&selection.id)?;
        let fields: Vec<&str> = selection.subject.splitn(6, ' ').collect();
        let [lines, all_lines, commits, all_commits, since, name] = fields[..] else { return None };
        Some(Person {
            name: name.to_owned(),
            lines: lines.parse().ok()?,
            all_lines: all_lines.parse().ok()?,
            commits: commits.parse().ok()?,
            all_commits: all_commits.parse().ok()?,
            since: since.to_owned(),
            until: format!("{:.10}", latest.timestamp),
            repo_name: latest.repository.clone(),
            latest_commit: latest.hash.clone(),
        })
    };
    selections.iter().filter(|it| it.reason == "tally").filter_map(person).collect()
}
