//! How-to: the precedent to copy, and the files that adding it took.

use inquest_sdk::{Case, CaseFile};

use super::passages;
use crate::quotes::{claim, describe};
use crate::verbatim::{self, Shape, code, listed};

const MOST_FILES: usize = 8;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    let registered = case.chosen_as("registered");
    let precedent = case.chosen_as("precedent").first().or(registered.first()).copied();
    let (selection, evidence) = precedent?;
    let first_reason = case.findings.selections.first().map(|first| first.reason.as_str());
    let passage = passages::shape(case).filter(|_| first_reason == Some("answer"));
    let mut lead = passage.map(|shape| shape.lead + "\n").unwrap_or_default();
    lead += &format!("A precedent is {} in {}", code(&selection.subject, 80), evidence.path);
    for (_, base) in case.chosen_as("base") {
        lead += &format!(", which implements {}", describe(base));
    }
    lead += ".";
    let mut files = Vec::from_iter(registered.iter().map(|(_, it)| it.path.as_str()));
    files.sort_unstable();
    files.dedup();
    if !files.is_empty() {
        lead += &format!(" It is named in {}.", listed(&files, MOST_FILES));
    }
    let mut claims =
        verbatim::claims(case, if first_reason == Some("answer") { "Found in" } else { "See also" });
    let added = case.findings.selections.iter().find(|selection| selection.reason == "added");
    if let Some(commit) = case.commits.iter().find(|commit| added.is_some_and(|added| added.id == commit.id))
    {
        let files = listed(&Vec::from_iter(commit.files_changed.iter().map(String::as_str)), MOST_FILES);
        lead += &format!(" The earliest commit found for it changed {files}.");
        let subject = commit.message.lines().next().unwrap_or_default();
        claims.push(claim(
            "Added in",
            &commit.id,
            format!("Commit {:.7} changed {files}", commit.hash),
            subject,
        ));
    }
    Some(Shape { lead, claims })
}
