//! Finds the earlier fixes whose work a change takes out again.

use std::collections::{BTreeMap, HashSet};

use crate::commit::Described;
use crate::message::{self, Announcement};
use crate::reader::{Picked, Reader};
use crate::revision::{Act, LineChange};
use crate::span::Span;
use crate::{Error, paths, text};

/// A fix that changed more lines of a file than this is not undone by losing a few.
const LARGEST_FIX: usize = 120;
/// With these, a body says that its commit put something right, whatever the subject says.
const TROUBLE: [&str; 12] = [
    "fix",
    "bug",
    "crash",
    "regression",
    "otherwise",
    "because",
    "broke",
    "fail",
    "leak",
    "race",
    "vulnerab",
    "wrong",
];

/// Lines that a change takes out, as they were before it.
pub struct Removal {
    pub span: Span,
    /// The lines that stand in their place.
    pub replacement: String,
}

pub struct Undone {
    pub fix: Described,
    /// The index of the removal, and the number and text of the first of its lines that the fix wrote.
    pub removal: usize,
    pub line: u32,
    pub text: String,
}

impl Reader<'_> {
    /// The newest first. `added` is every line that the change adds, since one that only moves is not undone.
    pub fn undone(&self, removals: &[Removal], added: &str) -> Result<Vec<Undone>, Error> {
        let log = self.log()?;
        let spans: Vec<Span> = removals.iter().map(|removal| removal.span.clone()).collect();
        let moved: HashSet<u64> = text::lines(added).iter().map(|line| line.fingerprint).collect();
        let mut suspects = BTreeMap::<usize, (usize, u32, String)>::new();
        for (at, (Removal { span, replacement }, revisions)) in
            removals.iter().zip(self.follow(&spans)?).enumerate()
        {
            let lines = text::lines(&span.content);
            let numbers = text::numbers(&span.content, &lines);
            let is_lost = |change: &&LineChange| {
                lines.get(change.line).is_some_and(|line| {
                    let is_code = !text::is_comment(line.text) && paths::is_code(&span.path);
                    is_code
                        && !moved.contains(&line.fingerprint)
                        && loses_words(change, line.text, replacement)
                })
            };
            for revision in revisions.iter().filter(|revision| revision.edited <= LARGEST_FIX) {
                let Some(lost) = revision.line_changes.iter().find(is_lost) else { continue };
                let line = span.start_line.saturating_add(numbers[lost.line] - 1);
                if let Some(commit) = log.with_hash(&revision.hash) {
                    suspects.entry(commit).or_insert((at, line, lines[lost.line].text.trim().to_owned()));
                }
            }
        }

        let hashes: Vec<&str> = suspects.keys().map(|&commit| log.entries[commit].hash.as_str()).collect();
        let messages = self.source.messages(&hashes, &self.deadline);
        suspects.retain(|&commit, _| {
            messages.get(&log.entries[commit].hash).is_some_and(|message| is_fix(message))
        });
        let picked: Vec<Picked> = suspects.keys().map(|&commit| Picked::plain(commit)).collect();
        let fixes = self.describe(log, &picked, &spans)?.into_iter().zip(suspects.into_values());
        Ok(fixes.map(|(fix, (removal, line, text))| Undone { fix, removal, line, text }).collect())
    }
}

/// Whether most of the words that a commit brought into a line were still there, and are not in its replacement.
fn loses_words(change: &LineChange, line: &str, replacement: &str) -> bool {
    let is_operator = change.words == "=";
    let brought: Vec<&str> = change.words.split(' ').collect();
    let lost = brought.iter().filter(|word| text::has_name(line, word) && !text::has_name(replacement, word));
    change.act != Act::DeletedAbove
        && (lost.count() * 2 > brought.len() || (is_operator && change.text == line.trim()))
}

fn is_fix(message: &str) -> bool {
    let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
    match message::announcement(subject) {
        Announcement::Fixed | Announcement::Reverted => true,
        Announcement::Maintenance | Announcement::Added => false,
        // A small change that takes the trouble to explain itself is most often a fix.
        _ => {
            let body = body.to_lowercase();
            body.split_whitespace().count() >= 5 || TROUBLE.iter().any(|word| body.contains(word))
        }
    }
}
