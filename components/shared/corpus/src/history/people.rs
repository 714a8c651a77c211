//! Says who wrote some code and who knows it now.

use std::sync::Arc;

use anyhow::{Result, ensure};
use inquest_commits::{Clock, Code, Deadline, MOST_SPANS, Span, as_gap, is_within};
use inquest_map::Source;
use inquest_pipeline::history::{Authorship, Person};
use inquest_pipeline::types::Evidence;

use super::changes::MOST_PATHS;
use super::records::{BUDGET, Records};
use crate::corpus::Corpus;
use crate::repository::Readable;

/// No further file's lines are counted once this many have been.
const ENOUGH_LINES: usize = 6_000;
/// Of a larger folder, only the commits are counted.
const MOST_FILES: usize = 200;

/// In the repository of the first evidence, or else the first that has one of the paths.
pub(crate) fn authorship(
    corpus: &Corpus,
    evidence: &[Evidence],
    paths: &[String],
    limit: usize,
    clock: &Arc<dyn Clock>,
) -> Result<Authorship> {
    ensure!(paths.len() <= MOST_PATHS, "give up to {MOST_PATHS} paths");
    let is_meant = |opened: &&dyn Readable| match evidence.first() {
        Some(first) => first.repository == opened.name(),
        None => !files_within(*opened, paths).is_empty(),
    };
    let opened = corpus.repositories().find(is_meant).unwrap_or(corpus.first());
    let records = Records::new(opened, evidence);
    let mut gaps = Vec::new();
    let spans = if evidence.is_empty() { whole_files(opened, paths, &mut gaps)? } else { records.spans() };
    let read = opened.history(Deadline::new(BUDGET, clock)).and_then(|reader| {
        Ok((reader.people(&Code { spans: &spans, paths }, limit).map_err(as_gap)?, reader.gaps()))
    });
    let (people, of_history) = match read {
        Ok(read) => read,
        Err(gap) => return Ok(Authorship { gaps: vec![gap], ..Authorship::default() }),
    };
    let person = |person: inquest_commits::Person| Person {
        name: person.name,
        lines: person.lines as u32,
        commits: person.commits as u32,
        recent_commits: person.recent_commits as u32,
        since: person.since,
        latest: records.commit(person.latest),
    };
    Ok(Authorship {
        ranked: people.ranked.into_iter().map(person).collect(),
        people: people.count as u32,
        lines: people.lines as u32,
        commits: people.commits as u32,
        owners: people.owners,
        gaps: [gaps, of_history].concat(),
    })
}

/// Tests count only where there is nothing else.
fn files_within<'a>(opened: &'a dyn Readable, places: &[String]) -> Vec<&'a str> {
    let snapshot = opened.snapshot();
    let within =
        (0..).zip(snapshot.paths()).filter(|(_, path)| places.iter().any(|place| is_within(path, place)));
    let (tests, others): (Vec<_>, Vec<_>) = within.partition(|(file, _)| snapshot.is_test(*file));
    (if others.is_empty() { tests } else { others }).into_iter().map(|(_, path)| path).collect()
}

/// The largest files in these places.
fn whole_files(opened: &dyn Readable, places: &[String], gaps: &mut Vec<String>) -> Result<Vec<Span>> {
    let files = files_within(opened, places);
    let mut spans = Vec::new();
    for path in files.iter().filter(|_| files.len() <= MOST_FILES) {
        let content = opened.snapshot().text(path)?.unwrap_or_default();
        let end_line = content.lines().count() as u32;
        spans.push(Span { path: (*path).to_owned(), name: String::new(), start_line: 1, end_line, content });
    }
    spans.sort_by_key(|span| std::cmp::Reverse(span.end_line));
    let mut counted = 0;
    spans.truncate(MOST_SPANS);
    spans.retain(|span| {
        counted += span.end_line as usize;
        counted - (span.end_line as usize) < ENOUGH_LINES
    });
    if !spans.is_empty() && spans.len() < files.len() {
        gaps.push(format!("Lines were counted in the largest {} of {} files.", spans.len(), files.len()));
    }
    Ok(spans)
}
