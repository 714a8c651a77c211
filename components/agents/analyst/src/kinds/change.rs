//! Change: one commit, the commits of a range by group, the commit that added or removed something, or a review.

use inquest_sdk::{Case, CaseFile, Claim, Commit};

use crate::commits::{self, chosen, cite_all, notes, quoted, subject};
use crate::quotes::{claim, describe};
use crate::verbatim::{self, Shape, counted, listed};

const GROUPS: [(&str, &str); 7] = [
    ("group-breaking", "Breaking"),
    ("group-added", "Added"),
    ("group-removed", "Removed"),
    ("group-fixed", "Fixed"),
    ("group-changed", "Changed"),
    ("group-reverted", "Reverted"),
    ("group-maintenance", "Upkeep"),
];
const EVENTS: [(&str, &str); 3] =
    [("added-in", "Added"), ("removed-in", "Removed"), ("changed-in", "Changed")];
const OF_REVIEW: [(&str, &str); 4] =
    [("left-behind", "Left behind"), ("reviewed", "Changed"), ("affected", "Called by"), ("to-run", "Run")];
const MOST_FILES_NAMED: usize = 6;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    event(case).or_else(|| list(case)).or_else(|| review(case))
}

/// What happened, in a word such as `Added`, and the commit.
fn happening(case: &CaseFile) -> Option<(&'static str, &Commit)> {
    EVENTS.iter().find_map(|(reason, verb)| Some((*verb, chosen(case, reason).first()?.1)))
}

pub fn event(case: &CaseFile) -> Option<Shape> {
    let (verb, commit) = happening(case)?;
    let release = notes(case, commit, "release")
        .first()
        .map_or("No release has it yet.".to_owned(), |it| format!("First released in {it}."));
    let lead = format!(
        "{verb} on {:.10} by {}, in {:.7} {}. {release}",
        commit.timestamp,
        commits::author(case, commit),
        commit.hash,
        quoted(subject(commit))
    );
    let mut claims: Vec<Claim> =
        EVENTS.iter().flat_map(|(reason, verb)| cite_all(case, reason, &format!("{verb} in"))).collect();
    claims.extend(lines(case, "changelog", "Changelog"));
    claims.extend(lines(case, "code", "Code"));
    claims.extend(cite_all(case, "related", "Related"));
    claims.extend(cite_all(case, "merge", "Merged in"));
    claims.extend(commits::timeline(case));
    Some(Shape { lead, claims })
}

fn lines(case: &CaseFile, reason: &str, heading: &str) -> Vec<Claim> {
    let chosen = case.chosen_as(reason).into_iter();
    chosen
        .filter_map(|(_, evidence)| {
            verbatim::whole(heading, evidence, format!("{} bears on it", describe(evidence)))
        })
        .collect()
}

fn list(case: &CaseFile) -> Option<Shape> {
    let mut claims = cite_all(case, "principal", "Commit");
    for (selection, discussion) in case.chosen_as("discussed") {
        let opening = commits::passage(selection, discussion.content.as_deref().unwrap_or_default());
        claims.extend(opening.map(|quote| {
            claim("Discussed", &discussion.id, format!("{} describes it", discussion.name), quote)
        }));
    }
    let mut listed_commits = Vec::new();
    for selection in &case.findings.selections {
        let heading = GROUPS.iter().find(|(reason, _)| *reason == selection.reason);
        if let Some(((_, heading), commit)) = heading.zip(commits::with_id(case, &selection.id)) {
            claims.extend(commits::cite(case, heading, selection, commit));
            listed_commits.push(commit);
        }
    }
    claims.extend(lines(case, "changelog", "Changelog"));
    let lead = match (chosen(case, "principal").first(), listed_commits.first()) {
        (Some((_, principal)), _) => of_one(case, principal, listed_commits.len()),
        (None, Some(_)) => of_many(case, &listed_commits),
        (None, None) => format!("{}.", quoted(claims.first()?.quote.lines().next()?)),
    };
    Some(Shape { lead, claims })
}

fn of_one(case: &CaseFile, commit: &Commit, brought_in: usize) -> String {
    let mut lead = format!("{}: commit {}.", quoted(subject(commit)), commits::describe(case, commit));
    if brought_in > 0 {
        lead += &format!(" It merges {}.", counted(brought_in, "commit"));
    }
    let symbols = notes(case, commit, "symbol");
    let files: Vec<&str> = commit.files_changed.iter().map(String::as_str).collect();
    match (&symbols[..], &files[..]) {
        ([], []) => lead,
        ([], files) => format!("{lead} It changes {}.", listed(files, MOST_FILES_NAMED)),
        (symbols, []) => format!("{lead} It changes {}.", listed(symbols, MOST_FILES_NAMED)),
        (symbols, files) => format!(
            "{lead} It changes {}, in {}.",
            listed(symbols, MOST_FILES_NAMED),
            listed(files, MOST_FILES_NAMED)
        ),
    }
}

fn of_many(case: &CaseFile, shown: &[&Commit]) -> String {
    let noted = |name: &str| notes(case, shown[0], name).first().copied();
    let total: usize = noted("total").and_then(|total| total.parse().ok()).unwrap_or(shown.len());
    let mut lead =
        format!("{}{}", counted(total, "commit"), noted("extent").or(noted("recent")).unwrap_or_default());
    if total > shown.len() {
        let which = if noted("recent").is_some() { "recent ones" } else { "that matter most" };
        lead += &format!(", of which {} {which} follow", shown.len());
    }
    match shown.iter().max_by_key(|commit| &commit.timestamp).filter(|_| noted("recent").is_some()) {
        Some(latest) => {
            format!("{lead}. The latest is {}: {}.", commits::describe(case, latest), quoted(subject(latest)))
        }
        None => lead + ".",
    }
}

fn review(case: &CaseFile) -> Option<Shape> {
    let mut claims = Vec::new();
    for (reason, heading) in OF_REVIEW {
        for (selection, evidence) in case.chosen_as(reason) {
            let first_line =
                verbatim::content(evidence).lines().next().filter(|line| crate::lines::is_quotable(line));
            claims
                .extend(first_line.map(|line| claim(heading, &evidence.id, selection.subject.clone(), line)));
        }
    }
    claims.extend(cite_all(case, "undone", "Undoes"));
    claims.first()?;
    let changed = case
        .chosen_as("reviewed")
        .into_iter()
        .take(MOST_FILES_NAMED)
        .map(|(selection, _)| selection.subject.as_str());
    let lead = Some(changed.collect::<Vec<_>>().join("; ")).filter(|lead| !lead.is_empty());
    Some(Shape { lead: lead.unwrap_or("The change only removes definitions".to_owned()) + ".", claims })
}
