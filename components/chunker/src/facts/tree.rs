//! A copy of a syntax tree in one list, in which moving about costs far less than in tree-sitter's.

use crate::lines::{Lines, line_number};

/// A place in the list. A node is followed by all that is inside it.
pub type NodeId = usize;

pub struct Node {
    pub kind: u16,
    /// 0 if it is in no field of its parent.
    pub field: u16,
    /// False for punctuation and keywords.
    pub is_named: bool,
    pub parent: NodeId,
    /// The first node that is not inside it.
    pub after: NodeId,
    start_byte: usize,
    end_byte: usize,
}

pub struct Tree<'a> {
    pub nodes: Vec<Node>,
    lines: &'a Lines<'a>,
}

impl<'a> Tree<'a> {
    /// Leaves out comments. The brackets around a macro's input that was `reparsed` hold the tree of that input.
    pub fn copy(
        tree: &tree_sitter::Tree,
        reparsed: &[(usize, tree_sitter::Tree)],
        lines: &'a Lines<'a>,
    ) -> Self {
        let mut copy = Self { nodes: Vec::with_capacity(tree.root_node().descendant_count()), lines };
        let mut reparsed: Vec<_> = reparsed.iter().collect();
        reparsed.sort_by_key(|(closing_bracket, _)| *closing_bracket);
        copy.append(tree, 0, &reparsed);
        copy
    }

    fn append(&mut self, tree: &tree_sitter::Tree, holder: NodeId, reparsed: &[&(usize, tree_sitter::Tree)]) {
        let mut cursor = tree.walk();
        let mut parent = holder;
        let mut depth = 0;
        loop {
            let node = cursor.node();
            if !node.is_extra() || node.is_error() {
                let id = self.nodes.len();
                let is_named = node.is_named();
                let field = cursor.field_id().map_or(0, u16::from);
                let (start_byte, end_byte) = (node.start_byte(), node.end_byte());
                let kind = node.kind_id();
                self.nodes.push(Node { kind, field, is_named, parent, after: id + 1, start_byte, end_byte });
                let input = reparsed.binary_search_by_key(&end_byte, |(bracket, _)| bracket + 1).ok();
                if let Some(input) = input.filter(|_| is_named && self.text(id).starts_with(['{', '(', '[']))
                {
                    self.append(&reparsed[input].1, id, &reparsed[..input]);
                    self.nodes[id].after = self.nodes.len();
                } else if is_named && node.child_count() > 0 && cursor.goto_first_child() {
                    parent = id;
                    depth += 1;
                    continue;
                }
            }
            while depth > 0 && !cursor.goto_next_sibling() {
                cursor.goto_parent();
                self.nodes[parent].after = self.nodes.len();
                parent = self.nodes[parent].parent;
                depth -= 1;
            }
            if depth == 0 {
                return;
            }
        }
    }

    /// Punctuation and keywords too.
    pub fn all_children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let end = self.nodes[parent].after;
        let inside = move |child: NodeId| (child < end).then_some(child);
        std::iter::successors(inside(parent + 1), move |&child| inside(self.nodes[child].after))
    }

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        self.all_children(parent).filter(|&child| self.nodes[child].is_named)
    }

    pub fn previous_sibling(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.nodes[node].parent;
        let mut earlier = node.checked_sub(1).filter(|&earlier| earlier != parent)?;
        while self.nodes[earlier].parent != parent {
            earlier = self.nodes[earlier].parent;
        }
        Some(earlier)
    }

    pub fn text(&self, node: NodeId) -> &'a str {
        self.lines.slice(self.nodes[node].start_byte..self.nodes[node].end_byte)
    }

    /// Whether it comes just after the mark that opens a decorator or an attribute, or starts with that.
    pub fn is_in_decorator(&self, node: NodeId) -> bool {
        let start = self.nodes[node].start_byte;
        let before = self.lines.slice(0..start);
        let mark = ["#[", "[", "@"].into_iter().find(|mark| before.ends_with(mark));
        let text = self.text(node);
        mark.is_some_and(|mark| self.lines.opens_row(start - mark.len()))
            || text.starts_with('@') && self.lines.opens_row(start)
    }

    pub fn line(&self, node: NodeId) -> u32 {
        line_number(self.lines.row_at(self.nodes[node].start_byte))
    }

    pub fn end_line(&self, node: NodeId) -> u32 {
        let length = self.text(node).trim_end().len();
        line_number(self.lines.row_at(self.nodes[node].start_byte + length.saturating_sub(1)))
    }
}
