//! A list: every member, counted.

use inquest_sdk::{Case, CaseFile};

use crate::verbatim::{self, Shape, listed};

const MOST_NAMED: usize = 80;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    case.chosen_as("list").first()?;
    let mut lists: Vec<(&str, Vec<&str>)> = Vec::new();
    for (selection, _) in verbatim::selections(case) {
        match (selection.reason.as_str(), lists.last_mut()) {
            ("list" | "other-list", _) => lists.push((&selection.subject, Vec::new())),
            ("member" | "other-member", Some((_, names))) => names.push(&selection.subject),
            _ => {}
        }
    }
    let (title, names) = lists.first()?;
    let lead = format!("{} in {title}: {}.", names.len(), listed(names, MOST_NAMED));
    Some(Shape { lead, claims: verbatim::claims(case, "") })
}
