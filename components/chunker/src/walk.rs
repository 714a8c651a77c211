//! The one pass over a syntax tree, and the operations that the language tables record findings with.

use inquest_contract::chunking::Dependency;
use tree_sitter::{Node, Parser, Range, Tree};

use crate::findings::{Findings, Use};
use crate::grammar::{Field, Rule, Step, Table, children};
use crate::item::{Item, Kind};
use crate::leads::LeadKind;
use crate::lines::{Lines, clip, line_number};

const MAX_NAME_BYTES: usize = 200;
const MAX_QUALIFIER_BYTES: usize = 300;
/// Definitions inside more definitions than this are left out.
const MAX_NESTING: usize = 24;
/// Each level of macros is parsed again, so their depth multiplies the cost.
const MAX_REPARSES: usize = 3;

/// The code of a rule. Its result only lets it give up with `?`.
pub type Hook = fn(&mut Walk, Place) -> Option<()>;

/// A node and the nodes above it, which tree-sitter itself can only find by searching from the root.
#[derive(Clone, Copy)]
pub struct Place<'p, 't> {
    pub node: Node<'t>,
    ancestors: &'p [Node<'t>],
}

impl Place<'_, '_> {
    pub fn parent(self) -> Option<Self> {
        self.ancestors.split_last().map(|(&node, ancestors)| Self { node, ancestors })
    }
}

#[derive(Clone, Copy)]
struct Scope {
    end_byte: usize,
    owner: Option<usize>,
    nesting: usize,
    is_local: bool,
}

const FILE_SCOPE: Scope = Scope { end_byte: usize::MAX, owner: None, nesting: 0, is_local: false };

pub struct Walk<'w, 'a> {
    pub table: &'w Table<Hook>,
    pub lines: &'w Lines<'a>,
    pub found: Findings<'a>,
    parser: &'w mut Parser,
    scopes: Vec<Scope>,
    /// One bit for each byte of the text; see `claim`.
    claimed: Vec<u64>,
    descends: bool,
    reparses: usize,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn file(
        table: &'w Table<Hook>,
        parser: &'w mut Parser,
        lines: &'w Lines<'a>,
        tree: &Tree,
    ) -> Findings<'a> {
        let found = Findings::new(lines.count());
        let claimed = vec![0; lines.text.len() / 64 + 1];
        let mut walk =
            Self { table, lines, found, parser, scopes: Vec::new(), claimed, descends: true, reparses: 0 };
        walk.tree(tree);
        let mut found = walk.found;
        for item in found.items.iter_mut().filter(|item| item.rows.len() > 1) {
            item.rows.end = found.leads.trim(item.rows.clone(), lines).end.max(item.name_row + 1);
        }
        found
    }

    fn tree(&mut self, tree: &Tree) {
        let mut cursor = tree.walk();
        let mut ancestors = Vec::new();
        let (mut next_row_start, mut follows_lead) = (0, false);
        loop {
            let node = cursor.node();
            let rule = self.table.rule(node);
            if node.start_byte() >= next_row_start && !ancestors.is_empty() {
                // The shallower the node that opens a row, the better the row is to cut at.
                let row = node.start_position().row;
                if !follows_lead && node.is_named() && self.lines.opens_row(node.start_byte()) {
                    self.found.seams.mark(row, ancestors.len() + self.reparses);
                }
                follows_lead = matches!(rule, Rule::Comment | Rule::Decorator(_));
                next_row_start = self.lines.start(row + 1);
            }
            let descends = match rule {
                Rule::Descend => true,
                Rule::Skip => false,
                _ => self.apply(rule, Place { node, ancestors: &ancestors }),
            };
            if descends && cursor.goto_first_child() {
                ancestors.push(node);
                continue;
            }
            let mut done = node;
            while let Some(&parent) = ancestors.last() {
                if !self.is_last(done, parent) && cursor.goto_next_sibling() {
                    break;
                }
                cursor.goto_parent();
                ancestors.pop();
                done = parent;
            }
            if ancestors.is_empty() {
                return;
            }
        }
    }

    /// Whether at most a closing mark follows a node in its parent. Asking the cursor costs far more.
    fn is_last(&self, node: Node, parent: Node) -> bool {
        let rest = self.lines.text.as_bytes().get(node.end_byte()..parent.end_byte());
        matches!(rest, Some([] | [b')' | b']' | b';']))
    }

    /// Returns whether to go on to the node's children.
    fn apply(&mut self, rule: Rule<Hook>, place: Place) -> bool {
        let node = place.node;
        let start = node.start_byte();
        while self.scopes.pop_if(|scope| scope.end_byte <= start).is_some() {}
        self.descends = true;
        match rule {
            Rule::Descend | Rule::Skip => {}
            Rule::Comment => {
                let is_inner = self.text(node).starts_with("//!") && node.kind() == "line_comment";
                self.lead(if is_inner { LeadKind::InnerComment } else { LeadKind::Comment }, node);
                self.skip_children();
            }
            Rule::Decorator(step) => {
                self.lead(LeadKind::Attribute, node);
                self.refer_at(Use::Call, node, step);
            }
            Rule::Local => self.enter_local(node),
            Rule::Define(kind) => _ = self.define_at(kind, node, Step::To(Field::Name)),
            Rule::DefineAt(kind, step) => _ = self.define_at(kind, node, step),
            Rule::Refer(how, step) => _ = self.refer_at(how, node, step),
            Rule::ReferEach(how) => children(node).for_each(|child| _ = self.refer(how, child)),
            Rule::Hook(hook) => _ = hook(self, place),
        }
        self.descends
    }

    pub fn skip_children(&mut self) {
        self.descends = false;
    }

    /// Parses part of the file as if it were a file, and walks that instead of the current node's children.
    pub fn reparse(&mut self, range: Range) -> Option<()> {
        if self.reparses == MAX_REPARSES {
            return None;
        }
        self.parser.set_included_ranges(&[range]).ok()?;
        let tree = self.parser.parse(self.lines.text, None);
        self.parser.set_included_ranges(&[]).ok()?;
        let tree = tree?;
        self.reparses += 1;
        self.tree(&tree);
        self.reparses -= 1;
        self.found.reparsed.push((range.end_byte, tree));
        self.skip_children();
        Some(())
    }

    pub fn text(&self, node: Node) -> &'a str {
        self.lines.slice(node.byte_range())
    }

    /// The text of a string literal, or of a name that may be quoted.
    pub fn unquoted(&self, node: Node) -> &'a str {
        let text = self.text(node);
        let mut pairs = [('"', '"'), ('\'', '\''), ('`', '`'), ('<', '>')].into_iter();
        pairs.find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close)).unwrap_or(text)
    }

    pub fn field<'t>(&self, node: Node<'t>, field: Field) -> Option<Node<'t>> {
        self.table.field(node, field)
    }

    /// The rows of a node, without the blank ones that some grammars leave at its end.
    pub fn rows(&self, node: Node) -> std::ops::Range<usize> {
        let last_byte = node.start_byte() + self.text(node).trim_end().len().saturating_sub(1);
        self.lines.row_at(node.start_byte())..self.lines.row_at(last_byte) + 1
    }

    pub fn lead(&mut self, kind: LeadKind, node: Node) {
        self.found.leads.add(kind, node.byte_range(), self.lines);
    }

    fn scope(&self) -> Scope {
        self.scopes.last().copied().unwrap_or(FILE_SCOPE)
    }

    /// Whether the walk is inside a function, where variables are not definitions.
    pub fn is_local(&self) -> bool {
        self.scope().is_local
    }

    /// The kind of the innermost definition around the walk.
    pub fn owner(&self) -> Option<Kind> {
        self.scope().owner.map(|owner| self.found.items[owner].kind)
    }

    pub fn enter_local(&mut self, node: Node) {
        if !self.is_local() {
            self.scopes.push(Scope { end_byte: node.end_byte(), is_local: true, ..self.scope() });
        }
    }

    /// Marks what starts where this node does as dealt with, and returns whether it was new.
    /// So the name in `class A` or `new A()` is not also a use of a type when the walk gets to it.
    pub fn claim(&mut self, node: Node) -> bool {
        let (word, bit) = (node.start_byte() / 64, 1 << (node.start_byte() % 64));
        self.claimed.get_mut(word).is_some_and(|word| std::mem::replace(word, *word | bit) & bit == 0)
    }

    pub fn define_at(&mut self, kind: Kind, node: Node, step: Step) -> Option<&mut Item<'a>> {
        let name = self.table.step(node, step)?;
        self.define(kind, node, self.table.name_in(name).unwrap_or(name))
    }

    /// Records that `node` defines `name`. A local variable is passed over.
    pub fn define(&mut self, kind: Kind, node: Node, name: Node) -> Option<&mut Item<'a>> {
        self.define_in("", kind, node, name)
    }

    /// The same, for a definition that is written outside the type or scope that it belongs to.
    pub fn define_in(
        &mut self,
        qualifier: &str,
        kind: Kind,
        node: Node,
        name: Node,
    ) -> Option<&mut Item<'a>> {
        self.claim(name);
        self.define_as(qualifier, self.unquoted(name), kind, node, name)
    }

    /// The same, under a name that is not the text of a node. The name counts as written at `at`.
    pub fn define_as(
        &mut self,
        qualifier: &str,
        name: &'a str,
        kind: Kind,
        node: Node,
        at: Node,
    ) -> Option<&mut Item<'a>> {
        let scope = self.scope();
        let name = clip(name, MAX_NAME_BYTES).lines().next()?.trim();
        if matches!(name, "" | "_") || kind.is_value() && scope.is_local || scope.nesting == MAX_NESTING {
            return None;
        }
        let kind = match kind {
            Kind::Function if !scope.is_local && self.owner().is_some_and(Kind::has_members) => Kind::Method,
            Kind::Variable if self.owner().is_some_and(Kind::has_members) => Kind::Field,
            kind => kind,
        };
        let index = self.found.items.len();
        let qualified_name = self.qualify(qualifier, name);
        let rows = self.rows(node);
        let name_row = at.start_position().row.clamp(rows.start, rows.end - 1);
        match scope.owner {
            Some(owner) => self.found.items[owner].members.push(index),
            None => self.found.outermost.push(index),
        }
        // One declaration can define several values, so a value owns what follows only if told to `enter_last`.
        if !kind.is_value() {
            self.enter(index, node, kind.is_callable());
        }
        let members = Vec::new();
        let item =
            Item { name, qualified_name, kind, rows, name_row, docstring: None, defines_name: true, members };
        Some(self.found.items.push_mut(item))
    }

    /// Records a second name for what `node` defines, which gets neither a chunk nor members.
    pub fn define_alias(&mut self, kind: Kind, node: Node, name: Node) -> Option<()> {
        let owner = self.scope().owner;
        let depth = self.scopes.len();
        self.define(kind, node, name)?;
        self.scopes.truncate(depth);
        owner.map_or(&mut self.found.outermost, |owner| &mut self.found.items[owner].members).pop().map(drop)
    }

    /// Makes the value that was just defined the owner of the definitions inside `node`.
    pub fn enter_last(&mut self, node: Node) {
        self.enter(self.found.items.len() - 1, node, false);
    }

    fn enter(&mut self, owner: usize, node: Node, is_local: bool) {
        let nesting = self.scope().nesting + 1;
        self.scopes.push(Scope { end_byte: node.end_byte(), owner: Some(owner), nesting, is_local });
    }

    fn qualify(&self, qualifier: &str, name: &str) -> String {
        let owner = self.scope().owner.map_or("", |owner| &self.found.items[owner].qualified_name);
        let parts = [owner, qualifier].map(|part| clip(part, MAX_QUALIFIER_BYTES));
        let mut qualified = String::with_capacity(parts[0].len() + parts[1].len() + name.len() + 2);
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            qualified.push_str(part);
            qualified.push('.');
        }
        qualified + name
    }

    pub fn refer_at(&mut self, how: Use, node: Node, step: Step) -> Option<&'a str> {
        self.refer(how, self.table.step(node, step)?)
    }

    /// Records a use of the last name in an expression or a type, and returns that name.
    pub fn refer(&mut self, how: Use, node: Node) -> Option<&'a str> {
        let name = self.table.name_in(node)?;
        let text = self.text(name);
        // A type of one letter is a type parameter.
        if self.claim(name) && (how != Use::Type || text.len() > 1) {
            self.refer_as(how, text, name);
        }
        Some(text)
    }

    pub fn refer_as(&mut self, how: Use, name: &'a str, at: Node) {
        if (1..=MAX_NAME_BYTES).contains(&name.len()) {
            self.found.uses.push((at.start_position().row, how, name));
        }
    }

    pub fn import<'n>(&mut self, module: &str, names: impl IntoIterator<Item = &'n str>, at: Node) {
        if (1..=MAX_QUALIFIER_BYTES).contains(&module.len()) {
            let names = names.into_iter().filter(|name| (1..=MAX_NAME_BYTES).contains(&name.len()));
            let line = line_number(self.lines.row_at(at.start_byte()));
            self.found.imports.push(Dependency {
                module: module.into(),
                names: names.map(Into::into).collect(),
                line,
            });
        }
    }
}
