//! Comments and attributes, and which definition or file they introduce.

use std::ops::Range;

use crate::doc;
use crate::lines::Lines;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LeadKind {
    Comment,
    /// A comment about the enclosing file or module, such as Rust's `//!`.
    InnerComment,
    Attribute,
}

pub struct Lead {
    pub bytes: Range<usize>,
    pub kind: LeadKind,
}

/// In the order of the file; none overlaps another.
#[derive(Default)]
pub struct Leads(Vec<Lead>);

impl Leads {
    pub fn add(&mut self, kind: LeadKind, bytes: Range<usize>, lines: &Lines) {
        let text = lines.slice(bytes.clone()).trim_end();
        let is_shebang = bytes.start == 0 && text.starts_with("#!");
        if !is_shebang && self.0.last().is_none_or(|last| last.bytes.end <= bytes.start) {
            self.0.push(Lead { bytes: bytes.start..bytes.start + text.len(), kind });
        }
    }

    /// The unbroken run of leads that ends at `offset` and starts no earlier than `floor`.
    pub fn before(&self, offset: usize, floor: usize, lines: &Lines) -> &[Lead] {
        let end = self.0.partition_point(|lead| lead.bytes.start < offset);
        let (mut start, mut reached) = (end, offset);
        for (index, lead) in self.0[..end].iter().enumerate().rev() {
            let gap = lines.slice(lead.bytes.end..reached);
            let detached = !gap.trim_start().is_empty()
                || lead.kind == LeadKind::Comment && has_blank_line(gap)
                || lead.kind == LeadKind::InnerComment;
            if detached || lead.bytes.start < floor {
                break;
            }
            reached = lead.bytes.start;
            // A comment at the end of a line of code is about that code.
            if lines.opens_row(reached) {
                start = index;
            }
        }
        &self.0[start..end]
    }

    /// The rows of a definition, without the comments at its end that are no more indented than it is.
    /// Where indentation ends a body, a grammar may count the next definition's doc comment into it.
    pub fn trim(&self, mut rows: Range<usize>, lines: &Lines) -> Range<usize> {
        let indent = |row| lines.row(row).len() - lines.row(row).trim_start().len();
        let count = self.0.partition_point(|lead| lead.bytes.start < lines.start(rows.end));
        for lead in self.0[..count].iter().rev() {
            let ends_rows = lines.slice(lead.bytes.end..lines.start(rows.end)).trim_start().is_empty();
            let row = lines.row_at(lead.bytes.start);
            if !ends_rows
                || row <= rows.start
                || !lines.opens_row(lead.bytes.start)
                || indent(row) > indent(rows.start)
            {
                break;
            }
            rows.end = (rows.start..row).rfind(|&row| !lines.is_blank(row)).unwrap_or(rows.start) + 1;
        }
        rows
    }

    /// The first comment of the file that is not a licence, if it comes before any code and before `limit`.
    pub fn header(&self, limit: usize, lines: &Lines) -> String {
        let mut reached = 0;
        let opening = self.0.iter().take_while(|lead| {
            let gap = lines.slice(reached..lead.bytes.start);
            reached = lead.bytes.end;
            reached <= limit && gap.lines().all(is_preamble)
        });
        let opening = &self.0[..opening.count()];
        opening
            .chunk_by(|above, below| !has_blank_line(lines.slice(above.bytes.end..below.bytes.start)))
            .map(|run| doc_of(run, lines))
            .find(|doc| !doc.is_empty() && !doc::is_licence(doc))
            .unwrap_or_default()
    }
}

/// The text of the comments among some leads.
pub fn doc_of(leads: &[Lead], lines: &Lines) -> String {
    let comments = leads.iter().filter(|lead| lead.kind != LeadKind::Attribute);
    doc::from_comments(comments.map(|lead| lines.slice(lead.bytes.clone())))
}

fn has_blank_line(gap: &str) -> bool {
    gap.matches('\n').nth(1).is_some()
}

/// Whether a line may stand above a file's header comment.
fn is_preamble(line: &str) -> bool {
    let line = line.trim();
    line.is_empty()
        || ["#!", "<?php", "#pragma", "'use ", "\"use "].iter().any(|start| line.starts_with(start))
}
