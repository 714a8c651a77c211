//! One file's checked facts, and handles to its symbols and terms.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use inquest_contract::chunking::Outline;
use inquest_contract::mapping::{self, Facts, SymbolId, TermId, Word};
use rustc_hash::FxHashMap;

use super::by_name::{BY_NAME, from_outline};
use super::check::check;
use super::words::{Form, Kind, Role};
use crate::dialect::{Dialect, Modules};
use crate::source::FileId;

pub struct File {
    pub id: FileId,
    pub path: String,
    pub dialect: &'static Dialect,
    pub facts: Facts,
    kinds: Vec<Kind>,
    /// Every symbol but the file's own, by parent, then name, then place.
    by_parent: OnceCell<Vec<SymbolId>>,
    /// For each term that is called, the call.
    calls: OnceCell<FxHashMap<TermId, TermId>>,
}

#[derive(Clone)]
pub struct Symbol {
    pub file: Rc<File>,
    pub id: SymbolId,
}

#[derive(Clone)]
pub struct Term {
    pub file: Rc<File>,
    pub id: TermId,
}

impl File {
    /// Facts that break the contract count as none.
    pub fn new(id: FileId, path: &str, language: &str, facts: Facts) -> Rc<Self> {
        let facts = if check(&facts).is_ok() { facts } else { from_outline(&Outline::default()) };
        let mut kinds: Vec<_> =
            facts.symbols.iter().map(|it| Kind::of(&facts.words[it.kind as usize])).collect();
        kinds[0] = Kind::File;
        Rc::new(Self {
            id,
            path: path.to_owned(),
            dialect: Dialect::of(language),
            facts,
            kinds,
            by_parent: OnceCell::new(),
            calls: OnceCell::new(),
        })
    }

    pub fn word(&self, word: Word) -> &str {
        &self.facts.words[word as usize]
    }

    pub fn symbol(self: &Rc<Self>, id: SymbolId) -> Symbol {
        Symbol { file: self.clone(), id }
    }

    pub fn term(self: &Rc<Self>, id: TermId) -> Term {
        Term { file: self.clone(), id }
    }

    pub fn root(self: &Rc<Self>) -> Symbol {
        self.symbol(0)
    }

    /// All but the file's own.
    pub fn symbols(self: &Rc<Self>) -> impl Iterator<Item = Symbol> {
        (1..self.kinds.len() as SymbolId).map(|id| self.symbol(id))
    }

    pub fn symbols_named(self: &Rc<Self>, name: &str) -> impl Iterator<Item = Symbol> {
        let all = (0..).zip(&self.facts.symbols).skip(1);
        all.filter(move |(_, symbol)| self.word(symbol.name) == name).map(|(id, _)| self.symbol(id))
    }

    /// The terms that use a name, among those that `wanted` accepts.
    pub fn uses(self: &Rc<Self>, wanted: impl Fn(&mapping::Term) -> bool) -> impl Iterator<Item = Term> {
        let all = (0..).zip(&self.facts.terms).filter(move |(_, term)| term.role != 0 && wanted(term));
        all.map(|(id, _)| self.term(id)).filter(|term| term.form().is_use())
    }

    pub fn is_mapped_by_name(self: &Rc<Self>) -> bool {
        self.root().has_mark(BY_NAME)
    }

    /// Whether it neither imports nor exports.
    pub fn is_script(self: &Rc<Self>) -> bool {
        let links = |kind| matches!(kind, Kind::Import | Kind::Export | Kind::ExportAll);
        !self.kinds.iter().copied().any(links) && !self.facts.words.iter().any(|word| word == "exported")
    }

    fn by_parent(&self) -> &[SymbolId] {
        self.by_parent.get_or_init(|| {
            let mut ids: Vec<_> = (1..self.kinds.len() as SymbolId).collect();
            ids.sort_by_key(|&id| self.place(id));
            ids
        })
    }

    fn place(&self, id: SymbolId) -> (SymbolId, &str) {
        let symbol = &self.facts.symbols[id as usize];
        (symbol.parent, self.word(symbol.name))
    }
}

impl Symbol {
    pub fn facts(&self) -> &mapping::Symbol {
        &self.file.facts.symbols[self.id as usize]
    }

    pub fn name(&self) -> &str {
        self.file.word(self.facts().name)
    }

    pub fn kind(&self) -> Kind {
        self.file.kinds[self.id as usize]
    }

    pub fn dialect(&self) -> &'static Dialect {
        self.file.dialect
    }

    pub fn marks(&self) -> impl Iterator<Item = &str> {
        self.facts().marks.iter().map(|&mark| self.file.word(mark))
    }

    pub fn has_mark(&self, wanted: &str) -> bool {
        self.marks().any(|mark| mark == wanted)
    }

    /// Whether reading it calls it.
    pub fn is_property(&self) -> bool {
        self.marks().any(|mark| mark.ends_with("property") || mark == "setter")
    }

    pub fn values(&self) -> impl Iterator<Item = Term> {
        self.facts().values.iter().map(|&id| self.file.term(id))
    }

    pub fn bases(&self) -> impl Iterator<Item = Term> {
        self.facts().bases.iter().map(|&id| self.file.term(id))
    }

    pub fn parent(&self) -> Option<Symbol> {
        (self.id != 0).then(|| self.file.symbol(self.facts().parent))
    }

    /// Itself, and the scopes around it out to the file.
    pub fn outwards(&self) -> impl Iterator<Item = Symbol> + use<> {
        std::iter::successors(Some(self.clone()), Symbol::parent)
    }

    /// The type or extension that it is a member of.
    pub fn owner(&self) -> Option<Symbol> {
        self.parent().filter(|parent| parent.kind().has_members())
    }

    /// In the order in which they were declared.
    pub fn children(&self, wanted: impl Fn(Kind) -> bool) -> Vec<Symbol> {
        let sorted = self.file.by_parent();
        let start = sorted.partition_point(|&id| self.file.place(id).0 < self.id);
        let all = sorted[start..].iter().take_while(|&&id| self.file.place(id).0 == self.id);
        let all = all.filter(|&&id| wanted(self.file.kinds[id as usize]));
        let mut children: Vec<_> = all.map(|&id| self.file.symbol(id)).collect();
        children.sort_by_key(|child| child.id);
        children
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = Symbol> {
        let sorted = self.file.by_parent();
        let start = sorted.partition_point(|&id| self.file.place(id) < (self.id, name));
        let end = start + sorted[start..].partition_point(|&id| self.file.place(id) == (self.id, name));
        sorted[start..end].iter().map(|&id| self.file.symbol(id))
    }

    pub fn parameters(&self) -> Vec<Symbol> {
        self.children(|kind| kind == Kind::Parameter)
    }

    /// Its name, or for an extension that of the type which it extends.
    pub fn shown_name(&self) -> String {
        match self.values().next().filter(|_| self.kind() == Kind::Extension) {
            Some(extended) => extended.last_name().to_owned(),
            None => self.name().to_owned(),
        }
    }

    /// Within its file and namespace, such as `Cart.total`.
    pub fn qualified_name(&self) -> String {
        let around = self.outwards().filter(|scope| !matches!(scope.kind(), Kind::File | Kind::Namespace));
        let mut names: Vec<_> =
            around.map(|scope| scope.shown_name()).filter(|name| !name.is_empty()).collect();
        names.reverse();
        names.join(".")
    }

    /// The namespace that this scope is, or is in, with dots between its parts. In Go that is a folder.
    pub fn namespace(&self) -> String {
        if self.dialect().modules == Modules::Go {
            let is_apart = self.file.root().name().ends_with("_test");
            return format!("/{}{}", folder_of(&self.file.path), if is_apart { "/_test" } else { "" });
        }
        let mut scopes: Vec<_> =
            self.outwards().filter(|it| matches!(it.kind(), Kind::File | Kind::Namespace)).collect();
        scopes.reverse();
        let parts = scopes.iter().flat_map(|scope| scope.name().split(['.', ':', '\\', ' ']));
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
    }

    /// Whether both are one type, which may be declared in parts, or once for each platform.
    pub fn is_same_type(&self, other: &Symbol) -> bool {
        let shares_names = self.dialect().modules == Modules::Namespaces && self.name() == other.name();
        self == other
            || shares_names
                && self.qualified_name() == other.qualified_name()
                && self.namespace() == other.namespace()
    }

    /// Whether it is a key in a file of settings.
    pub fn is_setting(&self) -> bool {
        self.file.word(self.facts().kind) == "key"
    }

    /// Whether only the function that declares it can see it.
    pub fn is_local(&self) -> bool {
        self.parent().is_some_and(|parent| parent.kind().is_code() || parent.kind() == Kind::Block)
    }

    pub fn is_constructor(&self) -> bool {
        match self.kind() {
            Kind::Constructor => true,
            Kind::Function => self.owner().is_some_and(|owner| {
                self.name() == "__init__"
                    || self.dialect().has_implicit_receiver && self.name() == owner.shown_name()
            }),
            _ => false,
        }
    }

    /// Whether a type implements it just by having its methods.
    pub fn is_implicit_interface(&self) -> bool {
        let is_protocol = self.bases().any(|base| base.last_name() == "Protocol");
        is_protocol || self.kind() == Kind::Interface && self.dialect().has_implicit_interfaces
    }

    /// Whether a user would call it a definition. Parameters, imports and local variables are not.
    pub fn is_listed(&self) -> bool {
        let is_listed = match self.kind() {
            Kind::Class | Kind::Interface | Kind::Alias | Kind::Module | Kind::Variant => true,
            Kind::Function | Kind::Constructor | Kind::Macro | Kind::Test => true,
            Kind::Object => !self.is_local(),
            Kind::Export => {
                self.values().any(|value| !value.form().is_use() && value.form() != Form::Definition)
            }
            Kind::Variable if self.is_local() => self.values().any(|value| value.wraps_function()),
            Kind::Variable => {
                self.owner().is_none_or(|owner| !owner.shown_name().is_empty() && !owner.is_local())
            }
            _ => false,
        };
        is_listed && !matches!(self.name(), "" | "_" | "positional-fields" | "call-signature")
    }
}

impl Term {
    pub fn facts(&self) -> &mapping::Term {
        &self.file.facts.terms[self.id as usize]
    }

    pub fn form(&self) -> Form {
        Form::of(self.file.word(self.facts().form))
    }

    pub fn role(&self) -> Role {
        Role::of(self.file.word(self.facts().role))
    }

    pub fn name(&self) -> &str {
        self.file.word(self.facts().name)
    }

    pub fn scope(&self) -> Symbol {
        self.file.symbol(self.facts().scope)
    }

    pub fn subject(&self) -> Option<Term> {
        self.facts().subject.map(|id| self.file.term(id))
    }

    pub fn arguments(&self) -> impl Iterator<Item = Term> {
        self.facts().arguments.iter().map(|&id| self.file.term(id))
    }

    /// Itself, its subject, the subject of that, and so on.
    pub fn chain(&self) -> impl Iterator<Item = Term> + use<> {
        std::iter::successors(Some(self.clone()), Term::subject).take(32)
    }

    /// `b` for `a.b<C>`.
    pub fn last_name(&self) -> &str {
        self.file.word(self.chain().map(|term| term.facts().name).find(|&name| name != 0).unwrap_or(0))
    }

    /// The call of which this is the callee.
    pub fn call(&self) -> Option<Term> {
        let calls = self.file.calls.get_or_init(|| {
            let all = (0..self.file.facts.terms.len() as TermId).map(|id| self.file.term(id));
            let calls = all.filter(|term| matches!(term.form(), Form::Call | Form::New));
            let callee = |call: &Term| call.chain().skip(1).find(|term| term.form() != Form::Index);
            calls.filter_map(|call| Some((callee(&call)?.id, call.id))).collect()
        });
        calls.get(&self.id).map(|&id| self.file.term(id))
    }

    /// Whether it is like `memo(() => …)`: a plain function that is given another.
    fn wraps_function(&self) -> bool {
        let is_function =
            |term: Term| term.form() == Form::Definition && term.scope().kind() == Kind::Function;
        let is_plain = |callee: Term| callee.form() != Form::Member || callee.name().starts_with("use");
        self.form() == Form::Call
            && self.subject().is_some_and(is_plain)
            && self.arguments().take(1).any(is_function)
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        (self.file.id, self.id) == (other.file.id, other.id)
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file.id, self.id).hash(state);
    }
}

/// Empty for a file at the root.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A path from a folder, with its `.` and `..` worked out.
pub fn join(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
