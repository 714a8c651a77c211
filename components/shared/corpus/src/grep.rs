//! Finds the lines that match a regular expression, in the text that the index holds.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use inquest_commits::{Clock, Deadline};
use inquest_pipeline::{Matches, Pattern};
use inquest_search::{PathPatterns, Purpose};
use regex::{Regex, RegexBuilder};

use crate::corpus::Corpus;
use crate::fault::Fault;
use crate::repository::Readable;

/// In bytes.
const LONGEST_PATTERN: usize = 2_000;
const LARGEST_COMPILED_PATTERN: usize = 4 << 20;
const MOST_PATHS: usize = 100;
const TIME_ALLOWED: Duration = Duration::from_secs(20);

/// The matches in one file.
struct FileMatches<'a> {
    opened: &'a dyn Readable,
    path: &'a str,
    purpose: Option<Purpose>,
    count: usize,
    /// No more than can be shown.
    first_lines: Vec<u32>,
}

/// What was left out of the index or masked in it cannot be found.
pub fn grep(corpus: &Corpus, pattern: &Pattern, clock: &Arc<dyn Clock>) -> Result<Matches> {
    let expression = compile(pattern)?;
    let paths = PathPatterns::new(&pattern.paths).map_err(|error| Fault::invalid(error.to_string()))?;
    let limit = pattern.limit as usize;
    let deadline = Deadline::new(TIME_ALLOWED, clock);
    let all =
        corpus.repositories().flat_map(|opened| opened.snapshot().paths().map(move |path| (opened, path)));

    let mut files = Vec::new();
    let mut is_cut_short = false;
    for (opened, path) in all.filter(|(_, path)| paths.keeps(path)) {
        if clock.is_cancelled() {
            return Err(Fault::cancelled().into());
        }
        if deadline.passed() {
            is_cut_short = true;
            break;
        }
        let text = opened.snapshot().text(path)?.unwrap_or_default();
        let mut numbers =
            (1..).zip(text.lines()).filter(|(_, line)| expression.is_match(line)).map(|(number, _)| number);
        let first_lines = Vec::from_iter(numbers.by_ref().take(limit));
        let count = first_lines.len() + numbers.count();
        if count > 0 {
            let purpose = opened.snapshot().read(path, 1)?.map(|chunk| chunk.purpose);
            files.push(FileMatches { opened, path, purpose, count, first_lines });
        }
    }
    files.sort_by_key(|file| file.purpose);

    let mut lines = Vec::new();
    for (file, line) in
        files.iter().flat_map(|file| file.first_lines.iter().map(move |line| (file, *line))).take(limit)
    {
        lines.extend(
            file.opened.snapshot().span(file.path, line, line)?.map(|chunk| file.opened.evidence(chunk, 0.0)),
        );
    }
    let total = files.iter().map(|file| file.count).sum::<usize>().try_into().unwrap_or(u32::MAX);
    Ok(Matches { lines, total, files: files.len() as u32, is_cut_short })
}

fn compile(Pattern { expression, ignores_case, paths, .. }: &Pattern) -> Result<Regex, Fault> {
    if expression.is_empty() || expression.len() > LONGEST_PATTERN || paths.len() > MOST_PATHS {
        return Err(Fault::invalid(format!(
            "give a pattern of 1 to {LONGEST_PATTERN} bytes, and up to {MOST_PATHS} paths"
        )));
    }
    let mut builder = RegexBuilder::new(expression);
    builder.case_insensitive(*ignores_case).size_limit(LARGEST_COMPILED_PATTERN).build().map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
        Fault::invalid(format!(
            "the pattern is not a regular expression that can be used ({cause}); put \\ before a sign that is meant as itself"
        ))
    })
}
