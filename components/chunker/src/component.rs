//! Divides a Vue or Svelte component into its scripts and its markup.

use std::ops::Range;

use tree_sitter::Point;

use crate::lines::Lines;

/// The ranges to parse, and the rows of markup. Both are empty for any other language, which is parsed whole.
pub fn divide(language: &str, lines: &Lines) -> (Vec<tree_sitter::Range>, Vec<usize>) {
    if !matches!(language, "vue" | "svelte") {
        return (Vec::new(), Vec::new());
    }
    let mut scripts = contents("<script", "</script>", lines.text);
    let mut is_markup = vec![true; lines.count()];
    for range in scripts.iter().chain(&contents("<style", "</style>", lines.text)) {
        is_markup[lines.row_at(range.start)..=lines.row_at(range.end)].fill(false);
    }
    if scripts.is_empty() {
        scripts.push(0..0);
    }
    let point = |offset| Point::new(lines.row_at(offset), offset - lines.start(lines.row_at(offset)));
    let to_parse = scripts.iter().map(|range| tree_sitter::Range {
        start_byte: range.start,
        end_byte: range.end,
        start_point: point(range.start),
        end_point: point(range.end),
    });
    (to_parse.collect(), (0..lines.count()).filter(|&row| is_markup[row]).collect())
}

/// What is between the tags of each element of one kind.
fn contents(opening: &str, closing: &str, text: &str) -> Vec<Range<usize>> {
    let next = |from: usize| {
        let tag = from + text[from..].find(opening)?;
        let start = tag + text[tag..].find('>')? + 1;
        Some(start..start + text[start..].find(closing)?)
    };
    std::iter::successors(next(0), |previous| next(previous.end)).collect()
}
