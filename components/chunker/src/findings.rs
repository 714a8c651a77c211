//! What the walk over a file collects, and its bounded form in the contract's types.

use inquest_contract::chunking::{Chunk, Definition, Dependency, Outline, Reference};
use tree_sitter::Tree;

use crate::cut::Seams;
use crate::item::Item;
use crate::leads::Leads;
use crate::lines::line_number;
use crate::prose::Heading;

/// Only minified or generated code has more definitions, references or imports on one line.
const MAX_PER_LINE: usize = 64;

/// How a name is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Call,
    Inherit,
    Type,
}

pub struct Findings<'a> {
    pub items: Vec<Item<'a>>,
    /// The items that are inside no other.
    pub outermost: Vec<usize>,
    pub uses: Vec<(usize, Use, &'a str)>,
    pub imports: Vec<Dependency>,
    pub headings: Vec<Heading<'a>>,
    pub docstring: Option<&'a str>,
    pub leads: Leads,
    pub seams: Seams,
    /// The inputs of macros that were parsed again, each with the offset of its closing bracket.
    pub reparsed: Vec<(usize, Tree)>,
}

impl Findings<'_> {
    pub fn new(rows: usize) -> Self {
        Self {
            items: Vec::new(),
            outermost: Vec::new(),
            uses: Vec::new(),
            imports: Vec::new(),
            headings: Vec::new(),
            docstring: None,
            leads: Leads::default(),
            seams: Seams::unmarked(rows),
            reparsed: Vec::new(),
        }
    }

    pub fn into_outline(mut self, chunks: Vec<Chunk>) -> Outline {
        self.items.retain(|item| item.defines_name);
        self.items.sort_by_key(|item| item.name_row);
        thin(&mut self.items, |item| item.name_row);
        self.uses.sort_unstable();
        self.uses.dedup();
        thin(&mut self.uses, |(row, ..)| *row);
        thin(&mut self.imports, |import| import.line);
        Outline {
            chunks,
            definitions: self.items.into_iter().map(definition).collect(),
            references: self.uses.into_iter().map(reference).collect(),
            imports: self.imports,
        }
    }
}

fn thin<T, L: PartialEq>(sorted: &mut Vec<T>, line_of: impl Fn(&T) -> L) {
    let (mut current, mut count) = (None, 0);
    sorted.retain(|entry| {
        let line = Some(line_of(entry));
        count = if line == current { count + 1 } else { 1 };
        current = line;
        count <= MAX_PER_LINE
    });
}

fn definition(item: Item) -> Definition {
    Definition {
        name: item.name.into(),
        qualified_name: item.qualified_name,
        kind: item.kind.word().into(),
        line: line_number(item.name_row),
        end_line: line_number(item.rows.end - 1),
    }
}

fn reference((row, how, name): (usize, Use, &str)) -> Reference {
    let kind = match how {
        Use::Call => "call",
        Use::Inherit => "inherit",
        Use::Type => "type",
    };
    Reference { name: name.into(), kind: kind.into(), line: line_number(row) }
}
