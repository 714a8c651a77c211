//! The way from a node to others, such as `arguments/*` or `alias|name`.

use tree_sitter::Language;

use super::tree::{NodeId, Tree};

/// How many nodes a step looks at before it gives up, so that no path costs as much as the tree is large.
const MAX_REACH: usize = 16;

/// Alternatives, of which the first that leads anywhere counts.
pub struct Path(Vec<Vec<Step>>);

enum Step {
    Parent,
    Children,
    Nth(usize),
    Last,
    Field(u16),
    ChildrenOfKind(Vec<u16>),
    /// The run of siblings of these kinds that comes just before.
    Preceding(Vec<u16>),
    Following,
    /// The first node of these kinds among the first few at or inside this one.
    Within(Vec<u16>),
    /// The nearest node of these kinds among the first few around this one.
    Around(Vec<u16>),
    IsCapitalised,
    Token(&'static str),
    IsKind(Vec<u16>),
    HasText(Vec<&'static str>),
}

/// Looks names up in a grammar, and lists those that it lacks. They match nothing.
pub struct Vocabulary<'a> {
    pub language: &'a Language,
    pub unknown_names: Vec<&'static str>,
}

impl Vocabulary<'_> {
    pub fn kind(&mut self, name: &'static str) -> Option<u16> {
        let id = Some(self.language.id_for_node_kind(name, true)).filter(|&id| id != 0);
        self.unknown_names.extend(id.is_none().then_some(name));
        id
    }

    fn kinds(&mut self, names: &'static str) -> Vec<u16> {
        names.split('+').filter_map(|name| self.kind(name)).collect()
    }

    fn field(&mut self, name: &'static str) -> u16 {
        let id = self.language.field_id_for_name(name);
        self.unknown_names.extend(id.is_none().then_some(name));
        id.map_or(u16::MAX, u16::from)
    }

    fn step(&mut self, text: &'static str) -> Step {
        match text.split_at_checked(1).unwrap_or_default() {
            (".", ".") => Step::Parent,
            (".", kinds) => Step::Around(self.kinds(kinds.trim_start_matches('.'))),
            ("*", "") => Step::Children,
            ("-", "1") => Step::Last,
            ("@", kinds) => Step::ChildrenOfKind(self.kinds(kinds)),
            ("<", kinds) => Step::Preceding(self.kinds(kinds)),
            (">", "") => Step::Following,
            ("^", kinds) => Step::Within(self.kinds(kinds)),
            ("?", "capitalised") => Step::IsCapitalised,
            (":", kinds) => Step::IsKind(self.kinds(kinds)),
            ("=", texts) => Step::HasText(texts.split('+').collect()),
            ("'", token) => Step::Token(token.trim_end_matches('\'')),
            _ => text.parse().map_or_else(|_| Step::Field(self.field(text)), Step::Nth),
        }
    }
}

impl Path {
    pub fn parse(text: &'static str, vocabulary: &mut Vocabulary) -> Self {
        let steps = |way: &'static str| {
            way.split('/').filter(|step| *step != ".").map(|step| vocabulary.step(step)).collect()
        };
        // The token `'||'` is no pair of alternatives.
        let mut is_quoted = false;
        let ways = text.split(|character| {
            is_quoted ^= character == '\'';
            character == '|' && !is_quoted
        });
        Self(ways.map(steps).collect())
    }

    pub fn first(&self, tree: &Tree, from: NodeId) -> Option<NodeId> {
        let mut first = None;
        for steps in &self.0 {
            let stopped = follow(steps, tree, from, &mut |node| {
                first = Some(node);
                true
            });
            if stopped {
                break;
            }
        }
        first
    }

    pub fn all(&self, tree: &Tree, from: NodeId) -> Vec<NodeId> {
        let mut all = Vec::new();
        for steps in &self.0 {
            follow(steps, tree, from, &mut |node| {
                all.push(node);
                false
            });
            if !all.is_empty() {
                break;
            }
        }
        all
    }
}

/// Calls `stops_at` with each node that the steps lead to, until it returns true. Returns whether it did.
fn follow(steps: &[Step], tree: &Tree, from: NodeId, stops_at: &mut dyn FnMut(NodeId) -> bool) -> bool {
    let Some((step, rest)) = steps.split_first() else { return stops_at(from) };
    let mut go_on = |node| follow(rest, tree, node, stops_at);
    let is_one_of = |kinds: &[u16], node: NodeId| kinds.contains(&tree.nodes[node].kind);
    match step {
        Step::Parent => go_on(tree.nodes[from].parent),
        Step::Children => tree.children(from).any(go_on),
        Step::Nth(place) => tree.children(from).nth(*place).is_some_and(go_on),
        Step::Last => tree.children(from).last().is_some_and(go_on),
        Step::Field(field) => {
            tree.children(from).filter(|&child| tree.nodes[child].field == *field).any(go_on)
        }
        Step::ChildrenOfKind(kinds) => {
            tree.children(from).filter(|&child| is_one_of(kinds, child)).any(go_on)
        }
        Step::Preceding(kinds) => {
            let earlier = std::iter::successors(tree.previous_sibling(from), |&n| tree.previous_sibling(n));
            earlier
                .filter(|&sibling| tree.nodes[sibling].is_named)
                .take_while(|&sibling| is_one_of(kinds, sibling))
                .take(MAX_REACH)
                .any(go_on)
        }
        Step::Following => {
            let end = tree.nodes[tree.nodes[from].parent].after;
            let next = |&node: &NodeId| Some(tree.nodes[node].after).filter(|&next| next < end);
            std::iter::successors(next(&from), next)
                .filter(|&sibling| tree.nodes[sibling].is_named)
                .any(go_on)
        }
        Step::Within(kinds) => (from..tree.nodes[from].after)
            .take(MAX_REACH)
            .find(|&node| is_one_of(kinds, node))
            .is_some_and(go_on),
        Step::Around(kinds) => {
            let outwards = std::iter::successors(Some(from), |&node| Some(tree.nodes[node].parent)).skip(1);
            outwards.take(MAX_REACH).find(|&node| is_one_of(kinds, node)).is_some_and(go_on)
        }
        Step::IsCapitalised => tree.text(from).starts_with(char::is_uppercase) && go_on(from),
        Step::Token(text) => tree.all_children(from).filter(|&child| tree.text(child) == *text).any(go_on),
        Step::IsKind(kinds) => is_one_of(kinds, from) && go_on(from),
        Step::HasText(texts) => texts.contains(&tree.text(from)) && go_on(from),
    }
}
