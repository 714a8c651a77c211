//! Decides which definitions get a chunk, and gives every other line to one.

use std::ops::Range;

use inquest_contract::chunking::Chunk;

use crate::cut::{self, Span};
use crate::doc;
use crate::findings::Findings;
use crate::item::{Item, Kind};
use crate::leads::{self, Lead};
use crate::lines::Lines;

/// A class or the like with more rows than this is split into its members.
const MAX_WHOLE_ROWS: usize = 40;
/// Up to this many rows that only open or close something join the definition next to them.
const MAX_GLUE_ROWS: usize = 8;

pub fn chunks(found: &Findings, lines: &Lines) -> Vec<Chunk> {
    let mut layout = Layout { found, lines, spans: Vec::new(), next: 0 };
    layout.members(None, &found.outermost, lines.count());
    let mut spans = layout.spans;
    if let Some(first) = spans.first_mut().filter(|span| span.kind == "module") {
        first.doc = match found.docstring {
            Some(docstring) => doc::from_docstring(docstring),
            None => found.leads.header(lines.start(first.rows.end), lines),
        };
    }
    cut::chunks(spans, cut::DEFINITION, lines, &found.seams)
}

struct Layout<'a> {
    found: &'a Findings<'a>,
    lines: &'a Lines<'a>,
    spans: Vec<Span>,
    /// The first row that is not dealt with. Rows between the last span and this one go to the next span.
    next: usize,
}

/// An item with the comments and attributes above it.
#[derive(Clone)]
struct Placed<'a> {
    item: &'a Item<'a>,
    leads: &'a [Lead],
    rows: Range<usize>,
}

impl Placed<'_> {
    fn is_tiny(&self) -> bool {
        match self.item.kind {
            Kind::Field => self.item.rows.len() < 8,
            Kind::Constant | Kind::Variable => self.rows.len() < 3,
            _ => self.rows.len() < 2,
        }
    }
}

impl<'a> Layout<'a> {
    /// Lays out the rows up to `end`. The walk bounds how deeply items nest, and so this recursion.
    fn members(&mut self, owner: Option<&Placed<'a>>, members: &[usize], end: usize) {
        let mut tiny = Vec::new();
        let mut floor = owner.map_or(0, |owner| owner.item.name_row + 1);
        for &member in members {
            let Some(placed) = self.place(&self.found.items[member], floor.max(self.next)..end) else {
                continue;
            };
            floor = placed.rows.end;
            if placed.is_tiny() {
                tiny.push(placed);
                continue;
            }
            self.gap(owner, &tiny, placed.rows.start, true);
            tiny.clear();
            if self.is_split(placed.item) {
                self.members(Some(&placed), &placed.item.members, placed.rows.end);
            } else {
                self.push(Some(&self.only_method(&placed).unwrap_or(placed)), floor);
            }
        }
        self.gap(owner, &tiny, end, false);
    }

    /// The part of an item that lies in the free rows, if any does.
    fn place(&self, item: &'a Item<'a>, free: Range<usize>) -> Option<Placed<'a>> {
        let (start, end) = (item.rows.start.max(free.start), item.rows.end.min(free.end));
        if start >= end {
            return None;
        }
        let leads =
            self.found.leads.before(self.lines.start(start), self.lines.start(free.start), self.lines);
        let start = leads.first().map_or(start, |lead| self.lines.row_at(lead.bytes.start));
        Some(Placed { item, leads, rows: start..end })
    }

    fn is_split(&self, item: &Item) -> bool {
        let members = item.members.iter().map(|&member| &self.found.items[member]);
        // A function or a value is split only when it is a wrapper for definitions.
        let percent_defined = members.map(|member| member.rows.len()).sum::<usize>() * 100 / item.rows.len();
        match item.kind {
            Kind::Namespace if self.has_types(item) => true,
            kind if kind.is_callable() => item.rows.len() > cut::DEFINITION.rows && percent_defined > 75,
            kind if kind.is_value() || kind == Kind::Test => {
                item.rows.len() > MAX_WHOLE_ROWS && percent_defined > 50
            }
            _ => item.rows.len() > MAX_WHOLE_ROWS,
        }
    }

    /// A type has many `impl` blocks, so one that is there for a single method is known by that method.
    fn only_method(&self, block: &Placed<'a>) -> Option<Placed<'a>> {
        if block.item.kind != Kind::Impl || !self.doc(block).is_empty() {
            return None;
        }
        let members = block.item.members.iter().map(|&member| &self.found.items[member]);
        let mut methods = members.filter(|member| member.kind == Kind::Method);
        let method = methods.next().filter(|_| methods.next().is_none())?;
        self.place(method, block.rows.clone())
    }

    /// A class in a namespace is better known by its own name, however short the namespace is.
    fn has_types(&self, namespace: &Item) -> bool {
        let mut members = namespace.members.iter().map(|&member| &self.found.items[member]);
        members.any(|member| {
            member.rows.len() > 1 && (member.kind.has_members() || member.kind == Kind::Namespace)
        })
    }

    /// Deals with the rows up to `end`, which hold nothing that earns a chunk of its own.
    fn gap(&mut self, owner: Option<&Placed>, tiny: &[Placed], end: usize, more_follows: bool) {
        let lines = self.lines;
        let is_header = owner.is_some_and(|owner| self.next <= owner.item.name_row);
        let start = (self.next..end).find(|&row| !is_closer(lines.row(row))).unwrap_or(end);
        if let Some(last) = self.spans.last_mut().filter(|last| last.rows.end == self.next) {
            last.rows.end = start.max(self.next);
            self.next = last.rows.end;
        }
        if start >= end {
            if !more_follows && self.next < end {
                self.push(owner, end);
            }
            return;
        }
        let has_bare_header =
            owner.is_some_and(|owner| matches!(owner.item.kind, Kind::Impl | Kind::Namespace | Kind::Test));
        let header_row = owner.filter(|_| is_header).map(|owner| owner.item.name_row);
        let is_glue = |row: usize| match header_row {
            Some(header) if header == row => has_bare_header,
            _ => is_closer(lines.row(row)) || is_opener(lines.row(row)),
        };
        let all_glue = |mut rows: Range<usize>| rows.len() <= MAX_GLUE_ROWS && rows.all(is_glue);
        match tiny {
            [] if more_follows && all_glue(start..end) => self.next = end,
            [first, ..]
                if let Some(last) = tiny.last()
                    && tiny.iter().all(|other| other.item.qualified_name == first.item.qualified_name)
                    && all_glue(start..first.rows.start)
                    && all_glue(last.rows.end..end) =>
            {
                self.push(Some(first), end)
            }
            _ => self.push(owner, end),
        }
    }

    fn push(&mut self, placed: Option<&Placed>, end: usize) {
        let rows = self.spans.last().map_or(0, |last| last.rows.end)..end;
        let span = match placed {
            Some(placed) => Span {
                name: placed.item.qualified_name.clone(),
                kind: placed.item.kind.word(),
                doc: if self.next <= placed.item.name_row { self.doc(placed) } else { String::new() },
                rows,
            },
            None => Span { kind: "module", rows, ..Span::default() },
        };
        match self.spans.last_mut() {
            Some(last) if placed.is_some_and(|placed| is_overload(last, &span, placed.item)) => {
                last.rows.end = end;
                last.doc.push_str(&span.doc);
            }
            _ => self.spans.push(span),
        }
        self.next = end;
    }

    fn doc(&self, placed: &Placed) -> String {
        placed.item.docstring.map_or_else(|| leads::doc_of(placed.leads, self.lines), doc::from_docstring)
    }
}

/// Whether a span is one more signature of the short one above it, and can share its chunk with no doc lost.
fn is_overload(above: &Span, span: &Span, item: &Item) -> bool {
    item.kind.is_callable()
        && (above.kind, &above.name) == (span.kind, &span.name)
        && (above.doc.is_empty() || span.doc.is_empty())
        && above.rows.len() <= MAX_WHOLE_ROWS
}

/// Whether a line is blank or only ends something that began above.
fn is_closer(line: &str) -> bool {
    let line = line.trim_start();
    let rest = line.trim_start_matches(['}', ')', ']', '(', ';', ',', ' ']);
    let is_remarked = rest.len() < line.len() && (rest.starts_with("//") || rest.starts_with("/*"));
    matches!(rest, "" | "end" | "fi" | "?>") || is_remarked || is_directive(rest, &["endif", "endregion"])
}

/// Whether a line only leads in to what follows.
fn is_opener(line: &str) -> bool {
    let line = line.trim_start();
    let is_comment = line.starts_with(['#', '/', '*']);
    line.ends_with(['{', '(', ':']) && !is_comment
        || matches!(line, "private" | "protected" | "public" | "class << self" | "else" | "<?php")
        || line.starts_with("if ") && line.ends_with("then")
        || is_directive(line, &["if", "ifdef", "ifndef", "elif", "else", "region"])
}

fn is_directive(line: &str, names: &[&str]) -> bool {
    line.strip_prefix('#')
        .and_then(|rest| rest.split_whitespace().next())
        .is_some_and(|name| names.contains(&name))
}
