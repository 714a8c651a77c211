//! Applies a language's rules to each node of a tree.

use inquest_contract::mapping::{Facts, SymbolId, TermId};

use super::labels::{self, Decorations, Site};
use super::names;
use super::rules::{Expression, Operation, Rule, Rules, Section};
use super::tokens::{Chain, calls_in_text, uses_in_markup};
use super::tree::{NodeId, Tree};
use super::writer::Writer;
use crate::lines::{Lines, line_number};

/// Below this depth, every name is recorded as a call on something unknown.
const MAX_DEPTH: usize = 200;
/// A longer list of values or alternatives tells no more about a type.
const MAX_VALUES: usize = 8;

pub fn read(
    rules: &Rules,
    tree: &tree_sitter::Tree,
    reparsed: &[(usize, tree_sitter::Tree)],
    lines: &Lines,
    rows_of_markup: &[usize],
) -> Facts {
    let tree = Tree::copy(tree, reparsed, lines);
    let mut reader = Reader {
        rules,
        tree: &tree,
        writer: Writer::new(lines.count() as u32),
        seen: vec![None; tree.nodes.len()],
        functions: Vec::new(),
        decorations: Decorations::default(),
        depth: 0,
    };
    if !tree.nodes.is_empty() {
        reader.visit(0, Context::PLAIN);
    }
    for &row in rows_of_markup {
        uses_in_markup(lines.row(row), line_number(row), &mut reader.writer);
    }
    reader.decorations.attach(&mut reader.writer);
    reader.writer.facts
}

struct Reader<'r, 'a> {
    rules: &'r Rules,
    tree: &'r Tree<'a>,
    writer: Writer<'a>,
    /// For each node that has been read, the term that it stands for, if any.
    seen: Vec<Option<Option<TermId>>>,
    /// The definitions that are being read, the innermost last.
    functions: Vec<OpenDefinition>,
    decorations: Decorations,
    depth: usize,
}

struct OpenDefinition {
    symbol: SymbolId,
    expected: Expected,
    parameters: usize,
    declares_result: bool,
}

/// What the code around a node expects it to be, which tells the types of a lambda's parameters.
#[derive(Clone, Copy)]
enum Expected {
    Nothing,
    Type(TermId),
    Argument { callee: TermId, place: usize },
}

#[derive(Clone, Copy)]
struct Context {
    node: NodeId,
    role: &'static str,
    expected: Expected,
    /// In a pattern: the kind of symbol that it declares, the value that it is given, and the whole declaration.
    kind: &'static str,
    it: Option<TermId>,
    declaration: NodeId,
}

impl Context {
    const PLAIN: Self = Self {
        node: 0,
        role: "value",
        expected: Expected::Nothing,
        kind: "variable",
        it: None,
        declaration: 0,
    };

    fn in_role(self, role: &'static str) -> Self {
        Self { role, ..self }
    }

    fn declaration_or_node(self) -> NodeId {
        if self.declaration == 0 { self.node } else { self.declaration }
    }
}

impl<'r, 'a> Reader<'r, 'a> {
    fn visit(&mut self, node: NodeId, outer: Context) -> Option<TermId> {
        if let Some(term) = self.seen[node] {
            return term;
        }
        let context = Context { node, role: outer.role, expected: outer.expected, ..Context::PLAIN };
        self.apply(self.rule(node, Section::Expressions), context)
    }

    /// What has no rule as a pattern, such as `a[0]` before `=`, is read as an expression.
    fn visit_pattern(&mut self, node: NodeId, context: Context) {
        match self.rule(node, Section::Patterns) {
            None => self.visit(node, Context::PLAIN),
            rule => self.apply(rule, Context { node, ..context }),
        };
    }

    fn rule(&self, node: NodeId, section: Section) -> Option<&'r Rule> {
        self.rules.for_kind(self.tree.nodes[node].kind, section).find(|rule| {
            rule.conditions.iter().all(|(path, wanted)| path.first(self.tree, node).is_some() == *wanted)
        })
    }

    /// Runs a rule, reads the children that it left, and closes the scopes that it opened.
    fn apply(&mut self, rule: Option<&'r Rule>, context: Context) -> Option<TermId> {
        self.seen[context.node].get_or_insert(None);
        if self.depth == MAX_DEPTH {
            self.read_names_only(context.node);
            return None;
        }
        self.depth += 1;
        let (scope, open) = (self.writer.scope, self.functions.len());
        let mut term = None;
        for step in rule.map_or(&[][..], |rule| &rule.steps) {
            term = self.evaluate(Some(step), context).or(term);
        }
        self.read_rest(context);
        self.writer.scope = scope;
        self.functions.truncate(open);
        self.depth -= 1;
        self.seen[context.node] = Some(term);
        term
    }

    fn read_rest(&mut self, context: Context) {
        for child in self.tree.children(context.node) {
            self.visit(child, Context::PLAIN.in_role(context.role));
        }
    }

    fn read_names_only(&mut self, node: NodeId) {
        let tree = self.tree;
        for inner in (node..tree.nodes[node].after).filter(|&inner| tree.nodes[inner].after == inner + 1) {
            if tree.nodes[inner].is_named && tree.text(inner).chars().all(names::is_in_name) {
                let unknown = self.writer.unknown();
                self.writer.add_use(Some(unknown), tree.text(inner), "call", tree.line(inner));
            }
        }
    }

    fn evaluate(&mut self, expression: Option<&'r Expression>, context: Context) -> Option<TermId> {
        match expression? {
            Expression::Word(_) => None,
            Expression::Path(path) => self.visit(path.first(self.tree, context.node)?, context),
            Expression::Apply(operation, arguments) => self.operate(*operation, arguments, context),
        }
    }

    /// A term for each node that a path leads to, and for each other expression that gives one.
    fn evaluate_all(&mut self, expressions: &'r [Expression], context: Context) -> Vec<TermId> {
        let mut terms = Vec::new();
        for expression in expressions {
            let Expression::Path(path) = expression else {
                terms.extend(self.evaluate(Some(expression), context));
                continue;
            };
            for node in path.all(self.tree, context.node) {
                let expected = match context.expected {
                    Expected::Argument { callee, .. } => Expected::Argument { callee, place: terms.len() },
                    expected => expected,
                };
                let term = self.visit(node, Context { expected, ..context });
                terms.push(term.unwrap_or_else(|| self.writer.unknown()));
            }
        }
        terms
    }

    fn nodes(&self, expression: Option<&Expression>, context: Context) -> Vec<NodeId> {
        match expression {
            Some(Expression::Path(path)) => path.all(self.tree, context.node),
            _ => Vec::new(),
        }
    }

    /// A word, or the text of a node, with its line.
    fn text(&self, expression: Option<&Expression>, context: Context) -> Option<(&'a str, NodeId)> {
        match expression? {
            Expression::Word(word) => Some((word, context.node)),
            Expression::Path(path) => {
                path.first(self.tree, context.node).map(|node| (self.tree.text(node), node))
            }
            Expression::Apply(..) => None,
        }
    }

    /// The same, for a node that is then not read as an expression.
    fn take_text(&mut self, expression: Option<&Expression>, context: Context) -> Option<(&'a str, u32)> {
        let (text, node) = self.text(expression, context)?;
        if matches!(expression, Some(Expression::Path(_))) {
            self.skip(node, context);
        }
        Some((text, self.tree.line(node)))
    }

    fn skip(&mut self, node: NodeId, context: Context) {
        self.seen[node].get_or_insert(None);
        if node == context.node {
            self.tree.children(node).for_each(|child| _ = self.seen[child].get_or_insert(None));
        }
    }

    fn operate(&mut self, operation: Operation, all: &'r [Expression], context: Context) -> Option<TermId> {
        let (first, second) = (all.first(), all.get(1));
        let others = all.get(1..).unwrap_or_default();
        match operation {
            Operation::It => context.it,
            Operation::Passed => self.next_parameter(None),
            Operation::Role(role) => self.evaluate(first, context.in_role(role)),
            Operation::Term(form) => {
                let subject = self.evaluate(first, context);
                let arguments = self.evaluate_all(others, context);
                if let Some((key, node)) = self.text(second, context) {
                    labels::of_item(subject?, key, self.tree.line(node), &mut self.writer);
                }
                Some(self.writer.add_term(form, Some(subject?), arguments))
            }
            Operation::Group(form) => self.group(form, all, context),
            Operation::Call(form) => Some(self.call(form, first, others, context)),
            Operation::Name => {
                let (name, line) = self.take_text(first, context)?;
                Some(self.writer.add_use(None, name, context.role, line))
            }
            Operation::Member => self.member(first, second, context),
            Operation::Dotted => {
                let mut term = self.evaluate(second, context);
                for node in self.nodes(first, context) {
                    self.skip(node, context);
                    for part in names::parts(self.tree.text(node)) {
                        term.inspect(|&qualifier| self.writer.set_role(qualifier, "type"));
                        term = Some(self.writer.add_use(term, part, context.role, self.tree.line(node)));
                    }
                }
                term
            }
            Operation::Qualifier => {
                let (path, node) = self.text(first, context)?;
                let parts = names::parts(path.rsplit_once("::")?.0);
                parts.fold(None, |term, part| {
                    Some(self.writer.add_use(term, part, "type", self.tree.line(node)))
                })
            }
            Operation::Module => {
                let (module, _) = self.take_text(first, context)?;
                Some(self.writer.add_named("module", None, names::unquoted(module)))
            }
            Operation::BuiltIn => self.built_in(first, others, context),
            Operation::Typed => {
                let declared =
                    self.evaluate(first, Context { expected: Expected::Nothing, ..context.in_role("type") });
                let expected = declared.map_or(context.expected, Expected::Type);
                let value = self.evaluate(second, Context { expected, ..context.in_role("value") });
                declared
                    .map(|declared| self.writer.add_term("typed", Some(declared), Vec::from_iter(value)))
                    .or(value)
            }
            Operation::Define => self.define(first, second, context),
            _ => {
                self.record(operation, all, context);
                None
            }
        }
    }

    /// The operations that give no term.
    fn record(&mut self, operation: Operation, all: &'r [Expression], context: Context) -> Option<()> {
        let (first, second) = (all.first(), all.get(1));
        let scope = self.writer.scope;
        match operation {
            Operation::Skip => {
                self.nodes(first, context).into_iter().for_each(|node| self.skip(node, context))
            }
            Operation::Rest => self.read_rest(context),
            Operation::Tokens => self.tokens(context.node),
            Operation::CallsInText => {
                calls_in_text(self.tree.text(context.node), self.tree.line(context.node), &mut self.writer);
            }
            Operation::Block => _ = self.open("block", "", self.tree.line(context.node), context),
            Operation::Extend => {
                let extension = self.open("extension", "", self.tree.line(context.node), context);
                self.evaluate(second, context);
                let extended = self.evaluate(first, context.in_role("type"));
                self.writer.symbol(extension).values.extend(extended);
            }
            Operation::Package => {
                let (name, _) = self.take_text(first, context)?;
                self.writer.symbol(0).name = self.writer.word(name);
            }
            Operation::Returns => {
                let declared =
                    self.evaluate(first, Context { expected: Expected::Nothing, ..context.in_role("type") })?;
                self.writer.symbol(scope).values =
                    vec![self.writer.add_term("typed", Some(declared), Vec::new())];
                self.functions.last_mut()?.declares_result = true;
            }
            Operation::Give => self.give(first, context)?,
            Operation::Inherits => {
                let bases = self
                    .evaluate_all(all, Context { expected: Expected::Nothing, ..context.in_role("type") });
                if self.writer.kind(scope) != "type-parameter" {
                    bases.iter().for_each(|&base| self.writer.set_role(base, "inherit"));
                }
                self.writer.symbol(scope).bases.extend(bases);
            }
            Operation::Mark => self.mark(scope, first, context),
            Operation::Marked => {
                let start = self.writer.facts.symbols.len() as SymbolId;
                self.evaluate(second, context);
                for symbol in start..self.writer.facts.symbols.len() as SymbolId {
                    if self.writer.symbol(symbol).parent == scope {
                        self.mark(symbol, first, context);
                    }
                }
            }
            Operation::Bind => self.bind(all, context),
            Operation::Parts => {
                let whole = self.evaluate(second, context);
                for (place, part) in self.nodes(first, context).into_iter().enumerate() {
                    let it = whole.map(|whole| self.writer.add_numbered("part", whole, place));
                    self.visit_pattern(part, Context { it, ..context });
                }
            }
            Operation::Declare => self.declare(all, context)?,
            Operation::DeclareMember => {
                let owner = self.writer.enclosing_type()?;
                let (name, node) = self.text(first, context)?;
                let lines = (self.tree.line(node), self.tree.end_line(context.declaration_or_node()));
                let value = self.evaluate(second, context);
                let field = self.writer.add_symbol("field", name, owner, lines);
                self.writer.symbol(field).values.extend(value);
            }
            Operation::Reassign => {
                let value = self.evaluate(second, context)?;
                let variable = self.writer.find(self.text(first, context)?.0)?;
                let is_typed = |&earlier: &TermId| self.writer.form(earlier) == "typed";
                let values = &self.writer.facts.symbols[variable as usize].values;
                if self.writer.kind(variable) == "variable"
                    && values.len() < MAX_VALUES
                    && !values.iter().any(is_typed)
                {
                    self.writer.symbol(variable).values.push(value);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn group(&mut self, form: &'static str, parts: &'r [Expression], context: Context) -> Option<TermId> {
        let mut terms = self.evaluate_all(parts, context);
        if form != "either" {
            return Some(self.writer.add_term(form, None, terms));
        }
        terms.dedup();
        terms.truncate(MAX_VALUES);
        if terms.len() > 1 { Some(self.writer.add_term(form, None, terms)) } else { terms.pop() }
    }

    fn call(
        &mut self,
        form: &'static str,
        callee: Option<&'r Expression>,
        arguments: &'r [Expression],
        context: Context,
    ) -> TermId {
        let plain = Context { expected: Expected::Nothing, ..context.in_role("value") };
        let callee = self.evaluate(callee, plain).unwrap_or_else(|| self.writer.unknown());
        self.writer.set_role(callee, "call");
        let expected = Expected::Argument { callee, place: 0 };
        let values = self.evaluate_all(arguments, Context { expected, ..plain });
        let term = self.writer.add_term(form, Some(callee), values);
        let nodes = self.nodes(arguments.first(), context);
        let texts: Vec<_> = nodes.iter().map(|&node| self.tree.text(node)).collect();
        let line = self.tree.line(nodes.first().copied().unwrap_or(context.node));
        let site =
            Site { term, arguments: &texts, line, is_decorator: self.tree.is_in_decorator(context.node) };
        labels::of_call(&site, &mut self.writer, &mut self.decorations);
        term
    }

    fn member(
        &mut self,
        subject: Option<&'r Expression>,
        name: Option<&Expression>,
        context: Context,
    ) -> Option<TermId> {
        let subject = self.evaluate(subject, Context { expected: Expected::Nothing, ..context });
        let subject = subject.unwrap_or_else(|| self.writer.unknown());
        // A member that the language calls by itself is not written in the source, so it is no use to list.
        let role = if matches!(name, Some(Expression::Word(_))) { "" } else { context.role };
        let (name, line) = self.take_text(name, context)?;
        labels::of_item(subject, name, line, &mut self.writer);
        Some(self.writer.add_use(Some(subject), names::unquoted(name), role, line))
    }

    fn built_in(
        &mut self,
        name: Option<&Expression>,
        contents: &'r [Expression],
        context: Context,
    ) -> Option<TermId> {
        let (name, _) = self.text(name, context).unwrap_or_default();
        let contents = self.evaluate_all(contents, context);
        if contents.is_empty() {
            return Some(self.writer.shared_term("built-in", name));
        }
        let term = self.writer.add_named("built-in", None, name);
        self.writer.facts.terms[term as usize].arguments = contents;
        Some(term)
    }

    fn tokens(&mut self, node: NodeId) {
        let mut chain = Chain::default();
        for token in self.tree.all_children(node) {
            chain.push(token, self.tree, &mut self.writer);
            if self.tree.nodes[token].after == token + 1 {
                self.seen[token] = Some(None);
            }
        }
    }

    fn open(&mut self, kind: &'a str, name: &'a str, line: u32, context: Context) -> SymbolId {
        let lines = (line, self.tree.end_line(context.declaration_or_node()));
        self.writer.scope = self.writer.add_symbol(kind, name, self.writer.scope, lines);
        self.writer.scope
    }

    fn define(
        &mut self,
        kind: Option<&Expression>,
        name: Option<&Expression>,
        context: Context,
    ) -> Option<TermId> {
        let (kind, _) = self.text(kind, context)?;
        let (name, line) = self.take_text(name, context).unwrap_or(("", self.tree.line(context.node)));
        // A key such as `server.port` is one inside another.
        let (outer_keys, name) = name.rsplit_once('.').filter(|_| kind == "key").unwrap_or(("", name));
        for key in outer_keys.split('.').filter(|key| !key.is_empty()).take(MAX_VALUES) {
            self.open(kind, names::unquoted(key), line, context);
        }
        let is_whole = matches!(kind, "namespace" | "test" | "key");
        let name = name.rsplit_once("::").filter(|_| !is_whole).map_or(name, |(_, last)| last.trim());
        let symbol = self.open(kind, names::unquoted(name), line, context);
        let expected = context.expected;
        self.functions.push(OpenDefinition { symbol, expected, parameters: 0, declares_result: false });
        Some(self.writer.add_term("definition", None, Vec::new()))
    }

    fn give(&mut self, value: Option<&'r Expression>, context: Context) -> Option<()> {
        let value = self.evaluate(value, Context { expected: Expected::Nothing, ..context })?;
        let function = self.writer.enclosing_function()?;
        let open = self.functions.iter().rfind(|open| open.symbol == function)?;
        let values = &mut self.writer.symbol(function).values;
        (!open.declares_result && values.len() < MAX_VALUES && !values.contains(&value))
            .then(|| values.push(value))
    }

    fn mark(&mut self, symbol: SymbolId, marks: Option<&Expression>, context: Context) {
        let marks = match marks {
            Some(Expression::Word(word)) => vec![*word],
            _ => self
                .nodes(marks, context)
                .iter()
                .map(|&node| names::of_decorator(self.tree.text(node)))
                .collect(),
        };
        for mark in marks.into_iter().take(MAX_VALUES) {
            let mark = self.writer.word(mark);
            self.writer.symbol(symbol).marks.push(mark);
        }
    }

    /// `bind("kind", patterns, value)`. Inside a pattern the kind may be left out.
    fn bind(&mut self, all: &'r [Expression], context: Context) {
        let (context, rest) = match all {
            [Expression::Word(kind), rest @ ..] => {
                let role = if matches!(*kind, "import" | "export") { "import" } else { "value" };
                (Context { kind, role, declaration: context.node, ..context }, rest)
            }
            _ => (context, all),
        };
        let it = self.evaluate(rest.get(1), Context { expected: Expected::Nothing, ..context });
        for pattern in self.nodes(rest.first(), context) {
            let is_parameter = context.kind == "parameter" && context.declaration == context.node;
            let it = if is_parameter { self.next_parameter(it) } else { it };
            self.visit_pattern(pattern, Context { it, ..context });
        }
    }

    /// The value of the next parameter: that which is given, or else what a lambda's caller passes.
    fn next_parameter(&mut self, given: Option<TermId>) -> Option<TermId> {
        let Some(open) = self.functions.last_mut() else { return given };
        let place = open.parameters;
        open.parameters += 1;
        let callback = match open.expected {
            _ if given.is_some() => return given,
            Expected::Nothing => return None,
            Expected::Type(declared) => self.writer.add_term("typed", Some(declared), Vec::new()),
            Expected::Argument { callee, place } => self.writer.add_numbered("argument", callee, place),
        };
        Some(self.writer.add_numbered("parameter", callback, place))
    }

    /// `declare(name, value)` in a pattern, and `declare("kind", name, value)` anywhere.
    fn declare(&mut self, all: &'r [Expression], context: Context) -> Option<()> {
        let (kind, rest) = match all {
            [Expression::Word(kind), rest @ ..] => (*kind, rest),
            _ => (context.kind, all),
        };
        let is_import = kind.starts_with("import") || kind.starts_with("export");
        let role = if is_import { "import" } else { "value" };
        let value =
            self.evaluate(rest.get(1), Context { expected: Expected::Nothing, ..context.in_role(role) });
        let (text, line) = self.take_text(rest.first(), context)?;
        let name = if kind == "import" { names::of_import(text) } else { names::unquoted(text) };
        if kind != "parameter"
            && value.and_then(|value| self.writer.name_anonymous(value, name, line)).is_some()
        {
            return Some(());
        }
        let end_line = if is_import { line } else { self.tree.end_line(context.declaration_or_node()) };
        let symbol = self.writer.add_symbol(kind, name, self.writer.scope, (line, end_line));
        self.writer.symbol(symbol).values.extend(value);
        Some(())
    }
}
