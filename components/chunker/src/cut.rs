//! Divides a long run of lines into chunks, at the places where that hurts least.

use std::cmp::Reverse;
use std::ops::Range;

use inquest_contract::chunking::Chunk;

use crate::lines::{Lines, line_number};

/// The most that one chunk holds, unless it is a single line.
#[derive(Clone, Copy)]
pub struct Limit {
    pub rows: usize,
    bytes: usize,
}

pub const DEFINITION: Limit = Limit { rows: 100, bytes: 6000 };
pub const WINDOW: Limit = Limit { rows: 60, bytes: 4000 };

/// For each row, the cost of starting a chunk there.
pub struct Seams(Vec<u16>);

impl Seams {
    pub fn unmarked(rows: usize) -> Self {
        Self(vec![u16::MAX; rows])
    }

    /// Without a syntax tree, a paragraph's start is a seam, and the less indented the better.
    pub fn of_paragraphs(lines: &Lines) -> Self {
        let mut seams = Self::unmarked(lines.count());
        for row in (1..lines.count()).filter(|&row| !lines.is_blank(row)) {
            let text = lines.row(row);
            let indent = text.len() - text.trim_start().len();
            seams.mark(row, if lines.is_blank(row - 1) { indent } else { indent + 1000 });
        }
        seams
    }

    pub fn mark(&mut self, row: usize, cost: usize) {
        if let Some(seam) = self.0.get_mut(row) {
            *seam = u16::try_from(cost).unwrap_or(u16::MAX);
        }
    }
}

/// Rows that belong together, however many they are.
#[derive(Default)]
pub struct Span {
    pub name: String,
    pub kind: &'static str,
    pub doc: String,
    pub rows: Range<usize>,
}

/// Every part of a span keeps its name and kind; the first keeps its doc.
pub fn chunks(spans: Vec<Span>, limit: Limit, lines: &Lines, seams: &Seams) -> Vec<Chunk> {
    let mut chunks = Vec::with_capacity(spans.len());
    for Span { name, kind, mut doc, mut rows } in spans {
        while !rows.is_empty() {
            // Blank rows join a neighbour, however many they are.
            let next_text = |from| (from..rows.end).find(|&row| !lines.is_blank(row)).unwrap_or(rows.end);
            let end = next_text(first_cut(&(next_text(rows.start)..rows.end), limit, lines, seams));
            chunks.push(Chunk {
                name: name.clone(),
                kind: kind.into(),
                doc: std::mem::take(&mut doc),
                start_line: line_number(rows.start),
                end_line: line_number(end - 1),
            });
            rows.start = end;
        }
    }
    chunks
}

fn first_cut(rows: &Range<usize>, limit: Limit, lines: &Lines, seams: &Seams) -> usize {
    let fits = |end: usize| end - rows.start <= limit.rows && lines.bytes_in(rows.start..end) <= limit.bytes;
    if fits(rows.end) {
        return rows.end;
    }
    let furthest = (rows.start + 2..rows.end).take_while(|&end| fits(end)).last().unwrap_or(rows.start + 1);
    if (furthest..rows.end).take(limit.rows).all(|row| lines.is_blank(row)) {
        return furthest;
    }
    // Neither this part nor the last one should be a scrap.
    let reach = furthest - rows.start;
    let earliest = rows.start + reach.div_ceil(3);
    let latest = furthest.min(rows.end - reach / 5).max(earliest);
    let even = rows.start + rows.len() / rows.len().div_ceil(reach);
    let cost = |&row: &usize| (seams.0[row], Reverse(pause(lines.row(row - 1))), row.abs_diff(even));
    (earliest..=latest).min_by_key(cost).unwrap_or(furthest)
}

/// How clearly a line ends a paragraph, in code or inside a long comment.
fn pause(line: &str) -> u8 {
    u8::from(line.is_empty()) + u8::from(line.trim_start_matches([' ', '/', '!', '#', '*']).is_empty())
}
