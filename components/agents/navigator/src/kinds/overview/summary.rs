//! Finds the lines that say best what a file is for.

use std::cmp::Reverse;
use std::ops::Range;

use inquest_sdk::map::{Listing, Request};
use inquest_sdk::{Evidence, Host, Span};

use super::describe;
use crate::search::{Search, request};
use crate::text::Text;

const TOP: u32 = 120;
const SHOWN_LINES: usize = 2;
/// How far above a definition its comment may start, and how far below it its docstring.
const ABOVE: u32 = 40;
const BELOW: u32 = 8;

/// For each file, its own description, or else that of its largest definition, or else its first line of code.
pub fn of_files(search: &Search<impl Host>, paths: &[&str]) -> Result<Vec<Option<Span>>, String> {
    let outline = |path: &&str| Request { limit: 1_000, ..request("outline", "", (*path).to_owned()) };
    let outlines = search.ask_map(&Vec::from_iter(paths.iter().map(outline)))?;
    let mut summaries = Vec::new();
    for (text, outline) in describe::tops(search, paths, TOP)?.into_iter().zip(outlines) {
        let Some(text) = text else {
            summaries.push(None);
            continue;
        };
        let summary = match own_description(&text) {
            Some(lines) => Some(text.span(&lines)),
            None => of_largest_definition(search, outline.unwrap_or_default())?,
        };
        let first_code = text.lines.iter().position(|line| line.is_quotable() && line.is_code());
        summaries.push(summary.or(first_code.map(|at| text.span(&(at..at + 1)))));
    }
    Ok(summaries)
}

/// In code, only a comment before the first statement speaks of the whole file.
fn own_description(text: &Text) -> Option<Range<usize>> {
    let lines = describe::paragraphs(text).into_iter().next()?;
    let is_preamble =
        |line: &str| ["'use ", "\"use ", "<?php", "#"].iter().any(|start| line.starts_with(start));
    let is_first = text.lines[..lines.start].iter().all(|line| !line.is_code() || is_preamble(&line.text));
    (text.is_prose || is_first).then(|| shortened(lines))
}

/// The start of its comment, or else its signature.
fn of_largest_definition(search: &Search<impl Host>, outline: Listing) -> Result<Option<Span>, String> {
    let Listing { repository, mut definitions, .. } = outline;
    definitions.retain(|it| !matches!(it.kind.as_str(), "field" | "test" | "module" | "namespace"));
    let members = |symbol: &str| {
        let prefix = format!("{symbol}.");
        let inside = definitions.iter().filter(|it| it.symbol.starts_with(&prefix));
        inside.map(|it| it.end_line.saturating_sub(it.line)).sum::<u32>()
    };
    // The methods of a type may stand apart from it, as in Go and Rust.
    let largest = definitions
        .iter()
        .min_by_key(|it| Reverse(it.end_line.saturating_sub(it.line).max(members(&it.symbol))));
    let Some(largest) = largest else { return Ok(None) };
    let start_line = largest.line.saturating_sub(ABOVE).max(1);
    let around = Span {
        repository,
        path: largest.path.clone(),
        start_line,
        end_line: largest.end_line.clamp(largest.line, largest.line + BELOW),
    };
    let Some(evidence) = search.host.lines(&[around])?.pop().flatten() else { return Ok(None) };
    let text = Text::new(Evidence { name: String::new(), ..evidence }, &search.topic);
    let signature = (largest.line - start_line) as usize;
    if signature >= text.lines.len() {
        return Ok(None);
    }
    let above = text.start_of_comment(signature)..signature;
    let is_docstring = |start: usize| start > signature && text.lines[start].text.contains("\"\"\"");
    let mut comments = describe::paragraphs(&text).into_iter();
    let comment = comments.find(|lines| above.contains(&lines.start) || is_docstring(lines.start));
    Ok(Some(text.span(&comment.map_or(signature..signature + 1, shortened))))
}

fn shortened(lines: Range<usize>) -> Range<usize> {
    lines.start..lines.end.min(lines.start + SHOWN_LINES)
}
