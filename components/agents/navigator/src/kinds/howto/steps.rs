//! Cites what the docs say, the precedent, each place that names it, and the commit that added it.

use inquest_sdk::map::Definition;
use inquest_sdk::{Case, Host, Query, Span, words};

use super::precedent::{self, Precedent};
use crate::passages::Ranking;
use crate::search::{Citation, Search, is_test};
use crate::text::{Text, shape};

const PLACES: usize = 5;
const LINES: usize = 42;
const MOST_REGISTRATIONS: usize = 8;
const MOST_FILES_NAMED: usize = 8;
/// How much of a folder's README is shown.
const README_LINES: u32 = 6;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let precedent =
        if search.reading.wants_something_new() { precedent::find(search, ranking)? } else { None };
    search.achieved("precedent_found", precedent.is_some());
    let Some(precedent) = precedent else { return ranking.answer(search, PLACES, LINES).map(drop) };
    let Precedent { repository, name, base, own, folder_files } = &precedent;
    let mut citations = Vec::from_iter(base.iter().map(|base| Citation::of(repository, base, "base")));
    citations
        .extend(own.iter().map(|own| Citation::line(repository, &own.path, own.line, "precedent", name)));
    citations.extend(mentions(search, &precedent)?);
    for path in folder_files.iter().filter(|path| path.contains("README")) {
        let span = Span {
            repository: repository.clone(),
            path: path.clone(),
            start_line: 1,
            end_line: README_LINES,
        };
        citations.push(Citation { span, reason: "described", subject: String::new() });
    }
    let taken: u32 = citations.iter().map(|it| it.span.end_line - it.span.start_line + 1).sum();
    ranking.answer(search, PLACES - 1, LINES.saturating_sub(taken as usize))?;
    search.cite(citations)?;
    own.as_ref().map_or(Ok(()), |own| note_first_commit(search, repository, own))
}

/// A line of each chunk that names the precedent, and one of its tests.
fn mentions(
    search: &Search<impl Host>,
    Precedent { name, base, own, folder_files, .. }: &Precedent,
) -> Result<Vec<Citation>, String> {
    let query = Query { text: name.clone(), limit: 30, per_file: Some(2), ..Query::default() };
    let mut hits = search.host.find(&query)?;
    hits.sort_by_key(|hit| !folder_files.contains(&hit.path));
    let mut citations: Vec<Citation> = Vec::new();
    for hit in hits.into_iter().filter(|hit| hit.purpose != "docs") {
        let reason = if is_test(&hit) { "test" } else { "registered" };
        let text = Text::new(hit, &search.topic);
        let is_own = |at: usize| {
            own.as_ref().is_some_and(|own| {
                own.path == text.evidence.path
                    && (base.is_none() || (own.line..=own.end_line).contains(&text.number(at)))
            })
        };
        let names_it = |at: &usize| {
            let line = &text.lines[*at];
            let has_name = if base.is_some() {
                shape::has_name(&line.text, name)
            } else {
                words::terms(&line.text).is_superset(&words::terms(name))
            };
            has_name && line.is_code() && !shape::is_import(&line.text) && !is_own(*at)
        };
        let room = if reason == "test" { 1 } else { MOST_REGISTRATIONS };
        if let Some(at) = (0..text.lines.len())
            .find(names_it)
            .filter(|_| citations.iter().filter(|it| it.reason == reason).count() < room)
        {
            citations.push(Citation { span: text.span(&(at..at + 1)), reason, subject: name.clone() });
        }
    }
    citations.sort_by_key(|citation| citation.reason == "test");
    Ok(citations)
}

/// The files that the commit which added the precedent changed are those that a new one needs.
fn note_first_commit(
    search: &mut Search<impl Host>,
    repository: &str,
    own: &Definition,
) -> Result<(), String> {
    if !search.case.granted("history") {
        return Ok(());
    }
    let signature = search.host.lines(&[Citation::of(repository, own, "precedent").span])?;
    let ids = Vec::from_iter(signature.into_iter().flatten().map(|evidence| evidence.id));
    let commits = search.host.explain(&format!("add {}", own.symbol), &ids, 10)?.commits;
    let first = commits
        .into_iter()
        .filter(|commit| !commit.touches.is_empty())
        .min_by(|a, b| a.timestamp.cmp(&b.timestamp));
    if let Some(commit) = first.filter(|commit| commit.files_changed.len() <= MOST_FILES_NAMED) {
        let selection =
            inquest_sdk::Selection { id: commit.id, reason: "added".to_owned(), subject: own.symbol.clone() };
        search.findings.selections.push(selection);
    }
    Ok(())
}
