//! The vocabulary of the language tables, and their resolution to a grammar's numeric ids.

use tree_sitter::{Language, Node};

use crate::findings::Use;
use crate::item::Kind;

/// Pairs of node kinds, separated by spaces, and what holds for them. A later pair overrides an earlier one.
pub type ByKind<T> = &'static [(&'static str, T)];

/// All that the chunker knows of one language.
pub struct Syntax<Hook: 'static> {
    pub language: fn() -> Language,
    pub rules: &'static [ByKind<Rule<Hook>>],
    /// The way from an expression or a type to its last name: from `a.b<C>` to `b`.
    /// With none, the outline's names are taken from the facts.
    pub names: &'static [ByKind<Step>],
    /// The text of its file in `rules/`, which says what the map is told. Empty if it has none.
    pub facts: &'static str,
}

/// What the walk does on meeting a node.
#[derive(Clone, Copy)]
pub enum Rule<Hook> {
    Descend,
    /// Nothing inside is of interest.
    Skip,
    Comment,
    /// Belongs to the definition below, and calls the name that the step leads to.
    Decorator(Step),
    /// Variables declared inside are local.
    Local,
    /// Defines the name in its `name` field.
    Define(Kind),
    /// Defines the name that the step leads to.
    DefineAt(Kind, Step),
    /// Uses the name that the step leads to.
    Refer(Use, Step),
    /// Each child uses a name.
    ReferEach(Use),
    /// Needs code.
    Hook(Hook),
}

/// A move from a node towards a name.
#[derive(Clone, Copy)]
pub enum Step {
    Nowhere,
    Here,
    First,
    Last,
    To(Field),
}

macro_rules! fields {
    ($($variant:ident $name:literal)*) => {
        /// The fields that any table uses.
        #[derive(Clone, Copy)]
        pub enum Field { $($variant),* }
        const FIELD_NAMES: &[&str] = &[$($name),*];
    };
}

fields! {
    Argument "argument" Arguments "arguments" Attribute "attribute" Block "block" Body "body"
    Constructor "constructor" Declarator "declarator" DeclarationKind "declaration_kind" Function "function"
    HeadingContent "heading_content" Key "key" Left "left" List "list" Macro "macro" Member "field"
    Method "method" ModuleName "module_name" Name "name" Object "object" Parameters "parameters" Path "path"
    Pattern "pattern" Property "property" Receiver "receiver" Returns "returns" Right "right" Scope "scope"
    Source "source" Suffix "suffix" Superclasses "superclasses" Trait "trait" Type "type" Value "value"
}

/// No real name is wrapped more deeply than this.
const MAX_STEPS: usize = 16;

/// A `Syntax` indexed by the ids of its grammar.
pub struct Table<Hook> {
    rules: Vec<Rule<Hook>>,
    names: Vec<Step>,
    fields: Vec<Option<u16>>,
}

impl<Hook: Copy> Table<Hook> {
    pub fn new(syntax: &Syntax<Hook>, language: &Language) -> Result<Self, String> {
        let mut rules = by_id(language, syntax.rules, Rule::Descend)?;
        let names = by_id(language, syntax.names, Step::Nowhere)?;
        // Most nodes are punctuation, keywords and names, and asking those for their children is not free.
        for (id, (rule, step)) in (0..).zip(rules.iter_mut().zip(&names)) {
            if matches!(rule, Rule::Descend)
                && (matches!(step, Step::Here) || !language.node_kind_is_named(id))
            {
                *rule = Rule::Skip;
            }
        }
        Ok(Self {
            rules,
            names,
            fields: FIELD_NAMES.iter().map(|name| language.field_id_for_name(name).map(u16::from)).collect(),
        })
    }

    pub fn rule(&self, node: Node) -> Rule<Hook> {
        self.rules.get(usize::from(node.kind_id())).copied().unwrap_or(Rule::Descend)
    }

    pub fn field<'t>(&self, node: Node<'t>, field: Field) -> Option<Node<'t>> {
        node.child_by_field_id(self.fields[field as usize]?)
    }

    /// Every child in a field that repeats.
    pub fn fields<'t>(&self, node: Node<'t>, field: Field) -> Vec<Node<'t>> {
        let name = FIELD_NAMES[field as usize];
        node.children_by_field_name(name, &mut node.walk()).filter(Node::is_named).collect()
    }

    pub fn step<'t>(&self, node: Node<'t>, step: Step) -> Option<Node<'t>> {
        match step {
            Step::Nowhere => None,
            Step::Here => Some(node),
            Step::First => node.named_child(0),
            Step::Last => node.named_child(u32::try_from(node.named_child_count().checked_sub(1)?).ok()?),
            Step::To(field) => self.field(node, field),
        }
    }

    /// The last name of an expression or a type, if it has one.
    pub fn name_in<'t>(&self, mut node: Node<'t>) -> Option<Node<'t>> {
        for _ in 0..MAX_STEPS {
            match *self.names.get(usize::from(node.kind_id()))? {
                Step::Here => return Some(node),
                step => node = self.step(node, step)?,
            }
        }
        None
    }
}

fn by_id<T: Copy>(language: &Language, lists: &[ByKind<T>], default: T) -> Result<Vec<T>, String> {
    let mut table = vec![default; language.node_kind_count()];
    for (kinds, value) in lists.iter().copied().flatten() {
        for kind in kinds.split_whitespace() {
            let id = usize::from(language.id_for_node_kind(kind, true));
            let entry = table.get_mut(id).filter(|_| id != 0);
            *entry.ok_or_else(|| format!("its grammar has no node `{kind}`"))? = *value;
        }
    }
    Ok(table)
}

/// A node's named children.
pub fn children(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = node.walk();
    let mut more = cursor.goto_first_child();
    let all = std::iter::from_fn(move || {
        let child = more.then(|| cursor.node())?;
        more = cursor.goto_next_sibling();
        Some(child)
    });
    all.filter(Node::is_named)
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    children(node).find(|child| child.kind() == kind)
}
