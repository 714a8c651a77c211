//! Makes claims out of the commits that the navigator chose.

use inquest_sdk::{CaseFile, Claim, Commit, Selection, clip};

use crate::lines::is_quotable;
use crate::quotes::claim;
use crate::verbatim::code;

/// In characters. Only a whole body is this long.
const LONGEST_QUOTE: usize = 1_200;

/// The commits that were chosen for this reason, in order.
pub fn chosen<'a>(case: &'a CaseFile, reason: &str) -> Vec<(&'a Selection, &'a Commit)> {
    let selections = case.findings.selections.iter().filter(|selection| selection.reason == reason);
    selections.filter_map(|selection| Some((selection, with_id(case, &selection.id)?))).collect()
}

pub fn with_id<'a>(case: &'a CaseFile, id: &str) -> Option<&'a Commit> {
    case.commits.iter().find(|commit| commit.id == id)
}

/// What the navigator noted of a commit under a name such as `release` or `symbol`.
pub fn notes<'a>(case: &'a CaseFile, commit: &Commit, name: &str) -> Vec<&'a str> {
    let noted = case.findings.selections.iter().filter(|it| it.id == commit.id && it.reason == name);
    noted.map(|selection| selection.subject.as_str()).collect()
}

pub fn author<'a>(case: &'a CaseFile, commit: &'a Commit) -> &'a str {
    notes(case, commit, "author").first().copied().unwrap_or(&commit.author)
}

pub fn subject(commit: &Commit) -> &str {
    commit.message.lines().next().unwrap_or_default()
}

/// The part of a text that a selection points at, as `START-END` in bytes.
pub fn passage<'a>(selection: &Selection, text: &'a str) -> Option<&'a str> {
    let (start, end) = selection.subject.split_once('-')?;
    let passage = text.get(start.parse().ok()?..end.parse().ok()?)?.trim();
    let Some((cut, _)) = passage.char_indices().nth(LONGEST_QUOTE) else { return Some(passage) };
    Some(
        passage[..cut]
            .rsplit_once(char::is_whitespace)
            .map_or(&passage[..cut], |(whole_words, _)| whole_words),
    )
}

/// Such as `abc1234 (Ann Lee, 2024-01-31, first released in v2.1)`.
pub fn describe(case: &CaseFile, commit: &Commit) -> String {
    let release =
        notes(case, commit, "release").first().map(|release| format!(", first released in {release}"));
    format!(
        "{:.7} ({}, {:.10}{})",
        commit.hash,
        author(case, commit),
        commit.timestamp,
        release.unwrap_or_default()
    )
}

/// A text on one line, between quotation marks. A bracketed number in it would be taken for a marker.
pub fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), 500).replace('[', "(").replace(']', ")")
    )
}

/// Quotes the passage that the selection points at, or else the subject. Its text says who, where and what else.
pub fn cite(case: &CaseFile, heading: &str, selection: &Selection, commit: &Commit) -> Option<Claim> {
    let mut details = vec![format!("By {}", author(case, commit))];
    details.extend(notes(case, commit, "release").first().map(|release| format!("in {release}")));
    let symbols: Vec<String> =
        notes(case, commit, "symbol").into_iter().map(|symbol| code(symbol, 80)).collect();
    details.extend((!symbols.is_empty()).then(|| format!("changes {}", symbols.join(", "))));
    details.extend(notes(case, commit, "ticket").into_iter().map(str::to_owned));
    let quote = passage(selection, &commit.message).unwrap_or(subject(commit));
    is_quotable(quote).then(|| claim(heading, &commit.id, details.join(" · "), quote))
}

/// A claim for each commit that was chosen for this reason.
pub fn cite_all(case: &CaseFile, reason: &str, heading: &str) -> Vec<Claim> {
    chosen(case, reason)
        .into_iter()
        .filter_map(|(selection, commit)| cite(case, heading, selection, commit))
        .collect()
}

/// How a line changed, the newest first.
pub fn timeline(case: &CaseFile) -> Vec<Claim> {
    let steps = chosen(case, "timeline").into_iter().filter(|(_, commit)| is_quotable(subject(commit)));
    steps
        .map(|(step, commit)| {
            claim("Timeline", &commit.id, format!("Made it {}", code(&step.subject, 120)), subject(commit))
        })
        .collect()
}
