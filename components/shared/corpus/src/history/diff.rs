//! Shows what a commit or a range of commits changed, as evidence.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use inquest_commits::{ChangedFile, Clock, Deadline, Error, as_gap, is_within};
use inquest_pipeline::DIFF;
use inquest_pipeline::history::Patch;
use inquest_pipeline::types::Evidence;

use super::changes::MOST_PATHS;
use super::records::{BUDGET, Records};
use crate::corpus::Corpus;
use crate::repository::Readable;

const LINES_OF_CONTEXT: u32 = 2;
/// Of one file's diff.
const MOST_LINES: usize = 400;
/// In bytes.
const LONGEST_LINE: usize = 400;

/// From the first repository that has the revisions.
pub(crate) fn patch(
    corpus: &Corpus,
    revisions: &str,
    paths: &[String],
    limit: usize,
    clock: &Arc<dyn Clock>,
) -> Result<Patch> {
    ensure!(paths.len() <= MOST_PATHS, "give up to {MOST_PATHS} paths");
    let mut outcome = Err(anyhow!("there is no repository to read"));
    for opened in corpus.repositories() {
        outcome = outcome.or_else(|_| patch_in(opened, revisions, paths, limit, clock));
    }
    outcome
}

fn patch_in(
    opened: &dyn Readable,
    revisions: &str,
    paths: &[String],
    limit: usize,
    clock: &Arc<dyn Clock>,
) -> Result<Patch> {
    let reader = opened.history(Deadline::new(BUDGET, clock)).map_err(anyhow::Error::msg)?;
    let mut difference = reader.committed(revisions).map_err(|error| match error {
        Error::NoSuchRevision(name) => {
            anyhow!("{} has no tag, branch or commit `{name}`.", opened.name())
        }
        error => anyhow!(as_gap(error)),
    })?;
    difference
        .files
        .retain(|file| paths.is_empty() || paths.iter().any(|place| is_within(&file.path, place)));

    // A file that the index lacks may have been left out for what it holds.
    let mut indexed = Vec::new();
    for file in &difference.files {
        indexed.extend(opened.snapshot().read(&file.path, 1)?.map(|chunk| (chunk, file)));
    }
    indexed.sort_by_key(|(chunk, _)| chunk.purpose);
    let records = Records::new(opened, &[]);
    let mut diffs = Vec::new();
    for (chunk, file) in indexed.into_iter().take(limit) {
        // Whole versions are masked, since a hunk may hold only the middle of a key.
        let [old, new] = [&file.old, &file.new]
            .map(|bytes| records.masked(&String::from_utf8_lossy(bytes.as_deref().unwrap_or_default())));
        let lines = unified(&old, &new);
        diffs.push(Evidence {
            name: difference.tip.clone().unwrap_or_default(),
            kind: DIFF.to_owned(),
            start_line: 1,
            end_line: lines.len().max(1) as u32,
            content: Some(lines.join("\n")),
            ..opened.evidence(chunk, 0.0)
        });
    }
    Ok(Patch { diffs, files: difference.files.len() as u32 })
}

/// Each hunk starts with the line that it has in the newer version.
fn unified(old: &str, new: &str) -> Vec<String> {
    let old_lines = Vec::from_iter(old.lines());
    let new_lines = Vec::from_iter(new.lines());
    let edits = ChangedFile::edits(old, new);
    let mut diff = Vec::new();
    let mut next_unshown = 0;
    for (place, (removed, added)) in edits.iter().enumerate() {
        let start = added.start.saturating_sub(LINES_OF_CONTEXT).max(next_unshown).max(1);
        if start > next_unshown {
            diff.push(format!("@@ line {start}"));
        }
        let next_edit = edits.get(place + 1).map_or(u32::MAX, |(_, added)| added.start);
        next_unshown = (added.end + LINES_OF_CONTEXT).min(next_edit);
        diff.extend(marked(' ', &new_lines, start..added.start));
        diff.extend(marked('-', &old_lines, removed.clone()));
        diff.extend(marked('+', &new_lines, added.clone()));
        diff.extend(marked(' ', &new_lines, added.end..next_unshown));
    }
    if diff.len() > MOST_LINES {
        let left_out = diff.split_off(MOST_LINES).len();
        diff.push(format!("@@ {left_out} more lines are left out"));
    }
    diff
}

fn marked(mark: char, lines: &[&str], numbers: Range<u32>) -> impl Iterator<Item = String> {
    let present = numbers.filter_map(|number| lines.get((number as usize).checked_sub(1)?));
    present.map(move |line| format!("{mark}{}", &line[..line.floor_char_boundary(LONGEST_LINE)]))
}
