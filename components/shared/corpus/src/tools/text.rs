//! Replies as short plain text, since the caller pays for each token.

use std::collections::BTreeSet;

use inquest_pipeline::reply::{Answer, Claim, Commit};
use inquest_search::Summary;

use crate::repository::Lines;
use crate::requests::grep::GrepResults;
use crate::requests::history::Commits;
use crate::requests::map::{Definition, MapReply};
use crate::requests::search::SearchResults;

const LINES_OF_HIT: usize = 4;
const LONGEST_EXCERPT: usize = 200;
pub const LONGEST_MESSAGE: usize = 600;
/// The reason for a change may come last in its message, so the best commits keep all of theirs.
const WHOLE_MESSAGES: usize = 5;
/// Only generated code has longer lines.
const LONGEST_LINE: usize = 1_000;

fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

pub fn one_line(text: &str, most: usize) -> String {
    clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), most)
}

fn span(start: u32, end: u32) -> String {
    if start == end { start.to_string() } else { format!("{start}-{end}") }
}

fn notes(warnings: &[String]) -> impl Iterator<Item = String> {
    warnings.iter().map(|warning| format!("Note: {warning}"))
}

pub fn answer(reply: &Answer) -> String {
    // The prose of such an answer would only repeat its quotes.
    let is_quotes =
        reply.extractive && reply.found && reply.claims.iter().all(|claim| claim.heading.is_some());
    let mut lines = vec![if is_quotes { reply.lead.clone() } else { reply.answer.clone() }];
    if is_quotes {
        lines.extend(reply.claims.chunk_by(Claim::belongs_with).map(section));
    } else {
        lines.extend(reply.claims.iter().map(|claim| citation(claim, false)));
    }
    lines.extend(reply.known_gaps.iter().map(|gap| format!("Gap: {gap}")));
    let lists =
        [("Nowhere in the indexed files", &reply.absent_words), ("Unknown names", &reply.unknown_names)];
    for (label, words) in lists.into_iter().filter(|(_, words)| reply.found && !words.is_empty()) {
        lines.push(format!("{label}: {}", words.join(", ")));
    }
    lines.extend(
        reply.failures.iter().map(|failure| format!("Stage {} failed: {}", failure.stage, failure.cause)),
    );
    lines.extend(notes(&reply.warnings));
    lines.extend(reply.usage.in_words());
    let Answer { confidence, confidence_label, session_id, trace_id, .. } = reply;
    lines.push(format!(
        "Confidence {confidence:.2} {confidence_label}; sessionId {session_id}; trace {trace_id:.8}"
    ));
    lines.join("\n")
}

/// Quotes from one definition, each line with its number, so that the caller need not read the file.
fn section(group: &[Claim]) -> String {
    let Some(source) = group[0].source.as_ref().filter(|_| group.iter().all(|claim| claim.problem.is_none()))
    else {
        return Vec::from_iter(group.iter().map(|claim| citation(claim, true))).join("\n");
    };
    let heading = group[0].heading.as_deref().unwrap_or_default();
    let mut text = format!("{heading} {}:{} {}", source.file_path, source.start_line, source.chunk_name)
        .trim_end()
        .to_owned();
    for source in group.iter().filter_map(|claim| claim.source.as_ref()) {
        let lines =
            (source.start_line..).zip(source.text.lines()).filter(|(_, line)| !line.trim().is_empty());
        text.extend(
            lines.map(|(number, line)| format!("\n {number}: {}", clip(line.trim(), LONGEST_EXCERPT))),
        );
    }
    text
}

fn citation(claim: &Claim, by_heading: bool) -> String {
    let label = claim.heading.clone().filter(|_| by_heading).unwrap_or_else(|| format!("[{}]", claim.number));
    let place = match (&claim.source, &claim.commit) {
        (Some(at), _) => format!("{}:{} {}", at.file_path, span(at.start_line, at.end_line), at.chunk_name),
        (None, Some(hash)) if by_heading => format!("commit {hash:.10} ({})", claim.text),
        (None, Some(hash)) => format!("commit {hash:.10}"),
        (None, None) => "no source".to_owned(),
    };
    let doubt =
        claim.problem.as_ref().map(|problem| format!(" (NOT VERIFIED: {problem})")).unwrap_or_default();
    format!("{label} {}: {}{doubt}", place.trim_end(), one_line(&claim.quote, LONGEST_MESSAGE))
}

/// Each hit's place, and its few lines with the most words of the query.
pub fn hits(query: &str, found: &SearchResults) -> String {
    let wanted: BTreeSet<String> = inquest_words::keywords(query).into_iter().map(|(_, term)| term).collect();
    let mut lines = Vec::new();
    for hit in &found.results {
        let heading = format!("{}:{} {}", hit.file_path, span(hit.start_line, hit.end_line), hit.chunk_name);
        lines.push(format!("{} ({:.2})", heading.trim_end(), hit.score));
        let mut best: Vec<(u32, &str)> =
            (hit.start_line..).zip(hit.content.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
        best.sort_by_cached_key(|(_, line)| {
            let terms = inquest_words::terms(&clip(line, LONGEST_LINE));
            std::cmp::Reverse(wanted.iter().filter(|term| terms.contains(*term)).count())
        });
        best.truncate(LINES_OF_HIT);
        best.sort_unstable();
        lines.extend(
            best.iter().map(|(number, line)| format!(" {number}: {}", clip(line.trim(), LONGEST_EXCERPT))),
        );
    }
    if found.results.is_empty() {
        lines.push("Nothing matches.".to_owned());
    }
    lines.extend(notes(&found.warnings));
    lines.join("\n")
}

pub fn matches(found: &GrepResults) -> String {
    let mut lines = vec![found.summary()];
    for file in found.matches.chunk_by(|a, b| a.file_path == b.file_path) {
        lines.push(file[0].file_path.clone());
        lines
            .extend(file.iter().map(|it| format!(" {}: {}", it.line, clip(it.text.trim(), LONGEST_EXCERPT))));
    }
    lines.extend(notes(&found.warnings));
    lines.join("\n")
}

pub fn map(reply: &MapReply) -> String {
    let definition = |it: &Definition| {
        format!("{}:{} {} {}", it.file_path, span(it.line, it.end_line), it.kind, it.symbol)
    };
    let mut lines = vec![reply.summary.clone()];
    lines.extend(reply.target.iter().map(|target| format!("Defined: {}", definition(target))));
    for (heading, sites) in [(None, &reply.resolved), (Some("Possible:"), &reply.possible)] {
        lines.extend(heading.filter(|_| !sites.is_empty()).map(str::to_owned));
        lines.extend(sites.iter().map(|site| {
            let text = clip(&site.text, LONGEST_EXCERPT);
            format!("{}:{} {}: {text}", site.edge.file_path, site.edge.line, site.name(reply.query))
        }));
    }
    let candidates = reply.candidates.iter().filter(|_| reply.is_ambiguous);
    lines.extend(reply.definitions.iter().chain(candidates).map(definition));
    lines.extend(reply.next_offset.map(|offset| format!("More from offset {offset}.")));
    lines.extend(notes(&reply.warnings));
    lines.join("\n")
}

pub fn lines(Lines { path, start_line, end_line, total_lines, content, warnings, .. }: &Lines) -> String {
    let body: Vec<String> = (*start_line..)
        .zip(content.lines())
        .map(|(number, line)| format!("{number}: {}", clip(line, LONGEST_LINE)))
        .collect();
    // After the body, a note could be taken for a line of the file.
    let notes: String = notes(warnings).map(|note| note + "\n").collect();
    format!("{notes}{path}:{start_line}-{end_line} of {total_lines}\n{}", body.join("\n"))
}

pub fn commits(found: &Commits) -> String {
    let commit = |(place, Commit { hash, timestamp, author, message, .. }): (usize, &Commit)| {
        let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
        let subject = clip(subject, LONGEST_EXCERPT);
        let body = one_line(body, if place < WHOLE_MESSAGES { usize::MAX } else { LONGEST_MESSAGE });
        format!("{hash:.10} {timestamp:.10} {author}: {subject}\n {body}").trim_end().to_owned()
    };
    let none = found.commits.is_empty().then(|| "No commit was found.".to_owned());
    let gaps = found.gaps.iter().map(|gap| format!("Gap: {gap}"));
    found
        .commits
        .iter()
        .enumerate()
        .map(commit)
        .chain(none)
        .chain(gaps)
        .chain(notes(&found.warnings))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Such as `240 files (python, markdown)`.
pub fn contents(summary: &Summary) -> String {
    let languages: Vec<&str> = summary.languages.iter().take(3).map(|(name, _)| name.as_str()).collect();
    format!("{} files ({})", summary.files, languages.join(", "))
}
