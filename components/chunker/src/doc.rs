//! Turns comments and docstrings into plain text.

use crate::lines::clip;

const MAX_BYTES: usize = 2000;

/// Comments that speak to a tool.
const DIRECTIVES: &[&str] = &[
    "-*-",
    "@ts-",
    "<reference ",
    "biome-ignore",
    "eslint-",
    "frozen_string_literal:",
    "go:",
    "nolint",
    "noqa",
    "prettier-ignore",
    "pylint:",
    "rubocop:",
    "shellcheck ",
    "@__NO_SIDE_EFFECTS__",
];

pub fn from_comments<'a>(comments: impl Iterator<Item = &'a str>) -> String {
    let lines = comments.flat_map(|comment| {
        let block = comment.strip_prefix("/*").map(|rest| rest.strip_suffix("*/").unwrap_or(rest));
        let ruby_block = comment.strip_prefix("=begin").map(|rest| rest.trim_end_matches("=end"));
        let markers: &[char] = if block.is_some() { &['*', '!'] } else { &['/', '#', '!'] };
        let body = block.or(ruby_block).unwrap_or(comment);
        body.lines().map(move |line| {
            let text = line.trim_start().trim_start_matches(markers).trim();
            let is_boxed = text.ends_with("///") || text.ends_with("###") || text.ends_with("***");
            if is_boxed { text.trim_end_matches(['/', '#', '*', ' ']) } else { text }
        })
    });
    let is_ruler = |line: &str| line.len() > 3 && line.bytes().all(|byte| b"-=*/#~_".contains(&byte));
    join(lines.filter(|line| !is_ruler(line) && !DIRECTIVES.iter().any(|start| line.starts_with(start))))
}

/// Takes a Python string literal, with its prefix and quotes.
pub fn from_docstring(literal: &str) -> String {
    let quoted = literal.trim_start_matches(char::is_alphabetic);
    let mut quotes = ["\"\"\"", "'''", "\"", "'"].into_iter();
    let body = quotes.find_map(|quote| quoted.strip_prefix(quote)?.strip_suffix(quote));
    join(body.unwrap_or(quoted).lines().map(str::trim))
}

pub fn is_licence(doc: &str) -> bool {
    let starts = ["Copyright", "SPDX-License", "Licensed ", "(c) ", "@license"];
    starts.iter().any(|start| doc.starts_with(start))
}

fn join<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut doc = String::new();
    for line in lines.skip_while(|line| line.is_empty()) {
        let kept = clip(line, MAX_BYTES.saturating_sub(doc.len()));
        doc.push_str(kept);
        if kept.len() < line.len() {
            break;
        }
        doc.push('\n');
    }
    doc.truncate(doc.trim_end().len());
    doc
}
