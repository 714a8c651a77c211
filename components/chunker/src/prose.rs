//! Cuts documents at their headings, and any other text into windows.

use inquest_contract::chunking::Chunk;

use crate::cut::{self, Seams, Span};
use crate::lines::{Lines, clip};

const MAX_TITLE_BYTES: usize = 120;
const MAX_LEVELS: usize = 8;

pub struct Heading<'a> {
    pub title: &'a str,
    pub level: usize,
    pub rows: std::ops::Range<usize>,
}

/// Chunks for a language that has no grammar.
pub fn chunks(language: &str, lines: &Lines) -> Vec<Chunk> {
    let seams = Seams::of_paragraphs(lines);
    let headings = match language {
        "rst" => rst_headings(lines),
        "asciidoc" => asciidoc_headings(lines),
        _ => Vec::new(),
    };
    sections(&headings, lines, &seams)
}

/// One chunk for each heading, named by the headings that lead to it; windows if there is none.
pub fn sections(headings: &[Heading], lines: &Lines, seams: &Seams) -> Vec<Chunk> {
    let Some(first) = headings.first() else {
        let whole = Span { kind: "window", rows: 0..lines.count(), ..Span::default() };
        return cut::chunks(vec![whole], cut::WINDOW, lines, seams);
    };
    let mut spans = Vec::new();
    let mut start = 0;
    if !(0..first.rows.start).all(|row| lines.is_blank(row) || is_label(lines.row(row))) {
        start = first.rows.start;
        spans.push(Span { kind: "section", rows: 0..start, ..Span::default() });
    }
    let mut path: Vec<&Heading> = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        path.retain(|above| above.level < heading.level);
        path.truncate(MAX_LEVELS - 1);
        path.push(heading);
        let next = headings.get(index + 1);
        let end = next.map_or(lines.count(), |next| start_with_label(next, heading, lines));
        // A heading with no text of its own goes with its first subsection, whose name includes it.
        let is_bare = (heading.rows.end..end).all(|row| lines.is_blank(row));
        if is_bare && next.is_some_and(|next| next.level > heading.level) {
            continue;
        }
        let titles: Vec<_> = path.iter().map(|heading| clip(heading.title, MAX_TITLE_BYTES)).collect();
        spans.push(Span { name: titles.join(" > "), kind: "section", doc: String::new(), rows: start..end });
        start = end;
    }
    cut::chunks(spans, cut::DEFINITION, lines, seams)
}

fn start_with_label(heading: &Heading, previous: &Heading, lines: &Lines) -> usize {
    let above = (previous.rows.end..heading.rows.start).rfind(|&row| !lines.is_blank(row));
    above.filter(|&row| is_label(lines.row(row))).unwrap_or(heading.rows.start)
}

/// Whether a line names the section below it as the target of links.
fn is_label(line: &str) -> bool {
    line.starts_with(".. _") && line.ends_with(':') || line.starts_with("[[") && line.ends_with("]]")
}

/// The punctuation mark that a line consists of.
fn ruler(line: &str) -> Option<u8> {
    let mark = *line.as_bytes().first()?;
    (line.len() >= 2 && mark.is_ascii_punctuation() && line.bytes().all(|byte| byte == mark)).then_some(mark)
}

/// In reStructuredText a style of underline takes its level from the order of first use.
fn rst_headings<'a>(lines: &Lines<'a>) -> Vec<Heading<'a>> {
    let mut styles = Vec::new();
    let mut headings: Vec<Heading> = Vec::new();
    for row in 0..lines.count() {
        let (title, underline) = (lines.row(row), lines.row(row + 1));
        let Some(mark) = ruler(underline) else { continue };
        let free = headings.last().map_or(0, |last| last.rows.end);
        let overlined = row > free && lines.row(row - 1) == underline;
        let stands_alone = (row == free || row > free && lines.is_blank(row - 1)) && !title.starts_with(' ');
        let is_title = !title.is_empty() && ruler(title).is_none() && underline.len() >= title.len().min(4);
        if is_title && (overlined || stands_alone) {
            let level = styles.iter().position(|&style| style == (mark, overlined)).unwrap_or(styles.len());
            if level == styles.len() {
                styles.push((mark, overlined));
            }
            headings.push(Heading {
                title: title.trim(),
                level,
                rows: row - usize::from(overlined)..row + 2,
            });
        }
    }
    headings
}

fn asciidoc_headings<'a>(lines: &Lines<'a>) -> Vec<Heading<'a>> {
    let mut headings = Vec::new();
    let mut open_block = None;
    for row in 0..lines.count() {
        let line = lines.row(row);
        if let Some(fence) = open_block {
            open_block = (line != fence).then_some(fence);
        } else if line.len() >= 4 && matches!(ruler(line), Some(b'-' | b'.' | b'/' | b'+')) {
            open_block = Some(line);
        } else if let Some((marks, title)) = line.split_once(' ')
            && (1..=6).contains(&marks.len())
            && marks.bytes().all(|byte| byte == b'=')
        {
            headings.push(Heading { title: title.trim(), level: marks.len(), rows: row..row + 1 });
        }
    }
    headings
}
