//! Decides which definitions get a chunk, and gives every other line to one.

use std::ops::Range;

use crate::Chunk;
use crate::cut::{self, Span};
use crate::doc;
use crate::findings::Findings;
use crate::item::{Item, Kind};
use crate::leads::{self, Lead};
use crate::lines::Lines;

/// A class or the like with more rows than this is split into its members.
const MAX_WHOLE_ROWS: usize = 40;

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
                self.push(Some(&placed), placed.rows.end);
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
        // A function or a value is split only when it is mostly a wrapper for definitions.
        let is_wrapper = || members.map(|member| member.rows.len()).sum::<usize>() * 2 > item.rows.len();
        match item.kind {
            Kind::Namespace if self.has_types(item) => true,
            kind if kind.is_callable() => item.rows.len() > cut::DEFINITION.rows && is_wrapper(),
            kind if kind.is_value() || kind == Kind::Test => item.rows.len() > MAX_WHOLE_ROWS && is_wrapper(),
            _ => item.rows.len() > MAX_WHOLE_ROWS,
        }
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
        let mut content = (start..end).filter(|&row| !is_closer(lines.row(row)));
        let Some(first) = content.next() else {
            if !more_follows && self.next < end {
                self.push(owner, end);
            }
            return;
        };
        let last = content.next_back().unwrap_or(first);
        let only_opens = match owner {
            Some(owner) if is_header => matches!(owner.item.kind, Kind::Impl | Kind::Namespace | Kind::Test),
            _ => is_opener(lines.row(first)),
        };
        match tiny {
            [only] if !is_header && only.rows.start <= first && last < only.rows.end => {
                self.push(Some(only), end)
            }
            [] if more_follows && first == last && only_opens => self.next = end,
            _ => self.push(owner, end),
        }
    }

    fn push(&mut self, placed: Option<&Placed>, end: usize) {
        let rows = self.spans.last().map_or(0, |last| last.rows.end)..end;
        self.spans.push(match placed {
            Some(placed) => Span {
                name: placed.item.qualified_name.clone(),
                kind: placed.item.kind.word(),
                doc: if self.next <= placed.item.name_row { self.doc(placed) } else { String::new() },
                rows,
            },
            None => Span { kind: "module", rows, ..Span::default() },
        });
        self.next = end;
    }

    fn doc(&self, placed: &Placed) -> String {
        placed.item.docstring.map_or_else(|| leads::doc_of(placed.leads, self.lines), doc::from_docstring)
    }
}

/// Whether a line is blank or only ends something that began above.
fn is_closer(line: &str) -> bool {
    let line = line.trim_start();
    let rest = line.trim_start_matches(['}', ')', ']', '(', ';', ',', ' ']);
    let is_remarked = rest.len() < line.len() && (rest.starts_with("//") || rest.starts_with("/*"));
    matches!(rest, "" | "end" | "fi" | "?>") || is_remarked || rest.starts_with("#end")
}

/// Whether a line only leads in to what follows.
fn is_opener(line: &str) -> bool {
    let line = line.trim_start();
    line.ends_with(['{', '(', ':'])
        || matches!(line, "private" | "protected" | "public" | "class << self" | "else" | "<?php")
        || ["#if", "#el", "#region", "if "].iter().any(|start| line.starts_with(start))
}
