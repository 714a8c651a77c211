//! What the history before a change says of it: the fixes that it undoes, what it forgot, and who should review it.

use inquest_history::{Code, Companion as Together, Error, MOST_SPANS, Reader, Removal, Span};
use inquest_index::Purpose;

use super::change::{Change, File};
use super::report::{Companion, Reviewer, Undone};
use crate::past::{How, Records};

/// A file usually changes with another if it did so this often, and in this share of its recent commits.
const FEWEST_TOGETHER: usize = 3;
const LEAST_RECENT_SHARE: f64 = 0.4;
const MOST_COMPANIONS: usize = 8;
const MOST_REVIEWERS: usize = 3;
/// In characters.
const LONGEST_REASON: usize = 400;

pub(super) fn forgotten(
    companions: &[Together],
    change: &Change,
    exists: impl Fn(&str) -> bool,
) -> Vec<Companion> {
    let is_changed = |path: &str| change.files.iter().any(|file| file.path == path || file.old_path == path);
    let usual = companions
        .iter()
        .filter(|it| it.together >= FEWEST_TOGETHER && it.recent_share >= LEAST_RECENT_SHARE);
    let forgotten = usual.filter(|it| exists(&it.path) && !is_changed(&it.path)).take(MOST_COMPANIONS);
    forgotten
        .map(|it| Companion {
            file_path: it.path.clone(),
            with: it.with.clone(),
            together: it.together,
            of: it.of,
        })
        .collect()
}

fn span(file: &File, start_line: u32, content: String) -> Span {
    let end_line = start_line + content.matches('\n').count() as u32;
    Span { path: file.old_path.clone(), name: String::new(), start_line, end_line, content }
}

pub(super) fn undone(
    reader: &Reader,
    records: &Records,
    change: &Change,
    gaps: &mut Vec<String>,
) -> Result<Vec<Undone>, Error> {
    let mut removals = Vec::new();
    for file in
        change.files.iter().filter(|file| matches!(file.purpose(), Some(Purpose::Source | Purpose::Config)))
    {
        let replaced = file.versions.replacements().into_iter();
        removals.extend(
            replaced.map(|(line, old, replacement)| Removal { span: span(file, line, old), replacement }),
        );
    }
    if removals.len() > MOST_SPANS {
        gaps.push(format!(
            "Earlier fixes were looked for in {MOST_SPANS} of the {} places that lose lines.",
            removals.len()
        ));
        // Where nothing takes the place of the lines, a fix is likeliest to be lost.
        removals.sort_by_key(|removal| removal.replacement.len() * 100 / removal.span.content.len().max(1));
        removals.truncate(MOST_SPANS);
    }
    let added: Vec<&str> = change.files.iter().flat_map(|file| file.versions.added_lines()).collect();
    let describe = |found: inquest_history::Undone| {
        let record = records.commit(found.fix.commit);
        let (subject, body) = record.message.split_once('\n').unwrap_or((&record.message, ""));
        let words = body.split_whitespace().collect::<Vec<_>>().join(" ");
        let cut = words.char_indices().nth(LONGEST_REASON).map(|(end, _)| format!("{}…", &words[..end]));
        Undone {
            commit: record.hash.clone(),
            timestamp: record.timestamp.clone(),
            author: found.fix.person,
            subject: subject.to_owned(),
            reason: cut.unwrap_or(words),
            file_path: removals[found.removal].span.path.clone(),
            line: found.line,
            text: found.text,
            record,
        }
    };
    Ok(reader.undone(&removals, &added.join("\n"))?.into_iter().map(describe).collect())
}

/// Those who know the changed code best, but for the change's own `authors`, and then its owners.
pub(super) fn reviewers(
    reader: &Reader,
    change: &Change,
    authors: &[String],
) -> Result<Vec<Reviewer>, Error> {
    let mut spans = Vec::new();
    for (file, symbol) in change.symbols().filter(|(_, symbol)| symbol.how != How::Added).take(MOST_SPANS) {
        let Some(old) = &file.versions.old else { continue };
        let Some(earlier) = old.definitions.iter().find(|it| it.symbol == symbol.definition.symbol) else {
            continue;
        };
        let lines = old
            .source
            .text
            .lines()
            .take(earlier.end_line as usize)
            .skip((earlier.line as usize).saturating_sub(1));
        spans.push(span(file, earlier.line, lines.collect::<Vec<_>>().join("\n")));
    }
    // Everybody edits the changelog, so only the files that matter most are counted.
    let existing = || change.files.iter().filter(|file| file.versions.old.is_some());
    let first_purpose = existing().next().and_then(File::purpose);
    let mut paths: Vec<String> =
        existing().filter(|file| file.purpose() == first_purpose).map(|it| it.old_path.clone()).collect();
    if paths.is_empty() {
        paths.extend(change.files.iter().filter_map(|file| Some(file.path.rsplit_once('/')?.0.to_owned())));
    }
    let people =
        reader.people(&Code { spans: &spans, paths: &paths }, MOST_REVIEWERS + authors.len().min(50))?;
    let mut reviewers = Vec::new();
    for person in
        people.ranked.into_iter().filter(|person| !authors.contains(&person.name)).take(MOST_REVIEWERS)
    {
        let commits =
            if person.commits == 1 { "1 commit".to_owned() } else { format!("{} commits", person.commits) };
        let mut reason = format!("{commits} to these files, the last on {:.10}", person.latest.timestamp);
        if person.lines > 0 {
            reason =
                format!("wrote {} of the {} lines around the change; {reason}", person.lines, people.lines);
        }
        reviewers.push(Reviewer { name: person.name, reason });
    }
    let files: Vec<String> = change.files.iter().map(|file| file.path.clone()).collect();
    reviewers.extend(
        reader
            .owners(&files)
            .into_iter()
            .map(|name| Reviewer { name, reason: "named in CODEOWNERS".to_owned() }),
    );
    Ok(reviewers)
}
