//! Looks a name up in the scopes, modules and namespaces around it.

use std::rc::Rc;

use super::state::Resolver;
use super::value::{Bindings, Meaning, Value};
use crate::dialect::Modules;
use crate::facts::{Form, Kind, Role, Symbol, Term, folder_of, key};
use crate::files::closeness;
use crate::modules::{self, Crates, Found, GoModules};

impl Resolver<'_> {
    /// What a `name` or a `member` may refer to, with imports followed to their ends.
    pub fn meanings(&self, term: &Term) -> Rc<[Meaning]> {
        self.once(&self.meanings, (term.file.id, term.id), Rc::new([Meaning::UNKNOWN]), || {
            let meanings = match (term.form(), term.subject()) {
                (Form::Name, _) => self.look_up(term),
                (Form::Member, Some(subject)) => self.member_of_term(&subject, term),
                _ => vec![Meaning::UNKNOWN],
            };
            self.choose_overloads(meanings, term).into()
        })
    }

    fn look_up(&self, term: &Term) -> Vec<Meaning> {
        let dialect = term.file.dialect;
        let mut is_deferred = false;
        let mut has_unknown_receiver = false;
        for scope in term.scope().outwards() {
            let found = self.look_in(&scope, term, is_deferred);
            if !found.is_empty() {
                return found;
            }
            is_deferred |= scope.kind().is_code();
            has_unknown_receiver |= scope.has_mark("any-this");
        }
        let name = term.name();
        if dialect.modules == Modules::Rust {
            let crates = self.crates.get_or_init(|| Crates::read(&self.files));
            if let Some(root) = crates.library(&self.files, name).filter(|_| term.role() != Role::Call) {
                return vec![Meaning::Value(Value::definition(root))];
            }
        }
        let is_small =
            !name.starts_with(char::is_uppercase) && matches!(term.role(), Role::Call | Role::Value);
        let is_type_parameter = name.len() == 1;
        if is_type_parameter || is_small && (dialect.has_hidden_declarations || has_unknown_receiver) {
            return vec![Meaning::UNKNOWN];
        }
        vec![Meaning::Value(Value::outside(name, []))]
    }

    /// `is_deferred` says that the name is in a function, which may run after the rest of the scope has.
    fn look_in(&self, scope: &Symbol, term: &Term, is_deferred: bool) -> Vec<Meaning> {
        let dialect = term.file.dialect;
        let mut declared: Vec<_> =
            scope.children_named(term.name()).filter(|it| is_seen_by(it, term)).collect();
        if scope.kind().has_members() {
            let is_in_header = scope.values().chain(scope.bases()).any(|header| term.id <= header.id);
            let sees_own_body = !is_deferred && dialect.modules == Modules::Python && !is_in_header;
            if dialect.has_implicit_receiver && !is_in_header {
                declared.retain(|symbol| symbol.kind() == Kind::TypeParameter);
                if declared.is_empty() {
                    return self.own_members(&Value::Parameter(scope.clone()), term);
                }
            }
            declared.retain(|symbol| sees_own_body || symbol.kind() == Kind::TypeParameter);
        }
        let found = self.follow_all(in_force(declared, scope, term, is_deferred), term.role());
        let is_only_announced =
            |meaning: &Meaning| meaning.symbol().is_some_and(|it| it.has_mark("prototype"));
        if !found.iter().all(is_only_announced) {
            return found;
        }
        let is_namespace = matches!(scope.kind(), Kind::File | Kind::Namespace);
        let namespace = if is_namespace { scope.namespace() } else { String::new() };
        let shares_names = dialect.modules != Modules::JavaScript || term.file.is_script();
        let in_namespace = |namespace: &str| {
            if is_namespace && shares_names { self.in_namespace(namespace, term) } else { Vec::new() }
        };
        let mut outer = namespace.rmatch_indices('.').map(|(at, _)| &namespace[..at]).chain([""]);
        or_else(in_namespace(&namespace), || found)
            .or_else(|| self.by_wildcards(scope, term, &[Kind::ImportAll], &mut Vec::new()))
            .or_else(|| self.by_receiver(scope, term))
            .or_else(|| {
                let is_nested = dialect.modules == Modules::Namespaces && !namespace.is_empty();
                let mut found = outer
                    .by_ref()
                    .take_while(|it| is_nested && (scope.id == 0 || !it.is_empty()))
                    .map(in_namespace);
                found.find(|found| !found.is_empty()).unwrap_or_default()
            })
            .or_else(|| if scope.id == 0 { self.by_global_imports(term) } else { Vec::new() })
            .0
    }

    /// Inside an extension function, the members of what it extends.
    fn by_receiver(&self, scope: &Symbol, term: &Term) -> Vec<Meaning> {
        let receiver = scope.children_named("this").find(|it| it.facts().visible_from <= term.id);
        match receiver.filter(|_| term.file.dialect.has_implicit_receiver) {
            Some(receiver) => self.own_members(&self.value_of_symbol(&receiver), term),
            None => Vec::new(),
        }
    }

    fn by_global_imports(&self, term: &Term) -> Vec<Meaning> {
        let files = self.files.with(key::GLOBAL_IMPORTS.to_owned());
        let files = files.iter().filter(|file| file.dialect.family == term.file.dialect.family);
        files
            .flat_map(|file| self.by_wildcards(&file.root(), term, &[Kind::ImportAll], &mut Vec::new()))
            .collect()
    }

    fn by_wildcards(
        &self,
        scope: &Symbol,
        term: &Term,
        kinds: &[Kind],
        seen: &mut Vec<Symbol>,
    ) -> Vec<Meaning> {
        let wildcards =
            scope.children_named("").filter(|it| kinds.contains(&it.kind()) && is_seen_by(it, term));
        let mut found = Vec::new();
        for wildcard in wildcards {
            for source in self.value_of_symbol(&wildcard).alternatives() {
                found.extend(match source {
                    Value::Definition(module, _) if module.kind().is_module() => {
                        self.in_module(module, term, seen)
                    }
                    Value::Namespace(namespace) => self.in_namespace(namespace, term),
                    _ => self.own_members(source, term),
                });
            }
            // Overloads may come from several namespaces. Elsewhere one import is enough, and reads fewer files.
            if !found.is_empty() && term.file.dialect.modules != Modules::Namespaces {
                break;
            }
        }
        found
    }

    /// A member of a file or of a module inside one, as seen from another. Empty if it has none of that name.
    pub(super) fn in_module(&self, module: &Symbol, term: &Term, seen: &mut Vec<Symbol>) -> Vec<Meaning> {
        if seen.contains(module) {
            return Vec::new();
        }
        seen.push(module.clone());
        let named = module.children_named(term.name());
        let mut declared: Vec<_> =
            named.filter(|it| it.kind() != Kind::Narrowed && !is_declared_by(it, term)).collect();
        let mut passes_on = [Kind::ImportAll];
        if module.dialect().modules.has_exports() {
            passes_on = [Kind::ExportAll];
            let is_exported = |it: &Symbol| it.kind() == Kind::Export || it.has_mark("exported");
            let exports_any = module.children_named("").any(|it| it.kind() == Kind::ExportAll);
            if exports_any && module.dialect().modules == Modules::JavaScript
                || declared.iter().any(is_exported)
            {
                declared.retain(is_exported);
            }
        }
        let found = self.deeper(|| {
            or_else(self.follow_all(declared, term.role()), || {
                self.by_wildcards(module, term, &passes_on, seen)
            })
        });
        let path = &module.file.path;
        let submodule = || {
            let is_package = module.id == 0 && path.contains("__init__.py");
            let found =
                is_package.then(|| modules::python_submodule(&self.files, folder_of(path), term.name()));
            Vec::from_iter(found.flatten().map(|found| Meaning::Value(value_of_found(found, ""))))
        };
        found.map_or_else(|| vec![Meaning::UNKNOWN], |found| found.or_else(submodule).0)
    }

    /// Empty if the namespace has nothing of that name.
    pub(super) fn in_namespace(&self, namespace: &str, term: &Term) -> Vec<Meaning> {
        let (dialect, name) = (term.file.dialect, term.name());
        let key = key::in_namespace(dialect, namespace, name);
        let all = self.once(&self.namespaces, key.clone(), Rc::default(), || {
            let files = self.files.with(key);
            let named = files.iter().flat_map(|file| file.symbols_named(name));
            named.filter(|symbol| key::is_shared(symbol) && symbol.namespace() == namespace).collect()
        });
        // Of rivals, such as those of two programs in one repository, the nearest is meant.
        let rank = |symbol: &Symbol| closeness(&symbol.file.path, &term.file.path);
        let shape =
            |it: &Symbol| (it.kind(), it.has_mark("prototype"), it.has_mark("partial").then_some(it.file.id));
        let are_rivals =
            |a: &Symbol, b: &Symbol| shape(a) == shape(b) && a.parameters().len() == b.parameters().len();
        let all: Vec<_> = all.iter().filter(|symbol| !is_declared_by(symbol, term)).collect();
        let best = all.iter().map(|symbol| rank(symbol)).max().unwrap_or_default();
        let leaders: Vec<_> = all.iter().filter(|symbol| rank(symbol) == best).take(16).collect();
        let nearest =
            all.iter().filter(|it| rank(it) == best || !leaders.iter().any(|leader| are_rivals(leader, it)));
        let found = self.follow_all(nearest.map(|&symbol| symbol.clone()).collect(), term.role());
        if !found.is_empty() || dialect.modules != Modules::Namespaces || term.role() == Role::Call {
            return found;
        }
        let inner = if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") };
        let exists = !self.files.ids_with(key::namespace(dialect, &inner)).is_empty();
        Vec::from_iter(exists.then(|| Meaning::Value(Value::Namespace(inner.into()))))
    }

    fn follow_all(&self, symbols: Vec<Symbol>, role: Role) -> Vec<Meaning> {
        let mut meanings: Vec<_> =
            symbols.into_iter().flat_map(|it| self.follow(it, &Bindings::default())).collect();
        meanings.retain(|meaning| can_play(meaning, role));
        prefer_for(role, meanings)
    }

    /// What an import or an export stands for. Any other symbol stands for itself.
    pub(super) fn follow(&self, symbol: Symbol, bindings: &Bindings) -> Vec<Meaning> {
        let value = symbol.values().next().filter(|_| matches!(symbol.kind(), Kind::Import | Kind::Export));
        match value {
            Some(value) if value.form().is_use() => self.meanings(&value).to_vec(),
            Some(value) if value.form() == Form::Definition => {
                vec![Meaning::of(value.scope(), bindings.clone())]
            }
            Some(value) if symbol.kind() == Kind::Import => vec![Meaning::Value(self.value(&value))],
            _ if symbol.kind() == Kind::Namespace => {
                vec![Meaning::Value(Value::Namespace(symbol.namespace().into()))]
            }
            _ => vec![Meaning::of(symbol, bindings.clone())],
        }
    }

    pub(super) fn module(&self, term: &Term) -> Value {
        let (files, name, importer) = (&self.files, term.name(), &term.file.path);
        let found = match term.file.dialect.modules {
            Modules::Python => modules::find_python(files, importer, name),
            Modules::JavaScript => self.packages.find(files, importer, name),
            Modules::Rust => Crates::find(files, &term.scope(), name),
            Modules::Go => self.go_modules.get_or_init(|| GoModules::read(files)).find(files, name),
            Modules::Paths => modules::find_by_path(files, importer, name),
            Modules::Namespaces => Found::Namespace(name.to_owned()),
        };
        value_of_found(found, name)
    }
}

pub(super) fn value_of_found(found: Found, name: &str) -> Value {
    match found {
        Found::Module(module) => Value::definition(module),
        Found::Folder(folder) => Value::Folder(folder.into()),
        Found::Namespace(namespace) => Value::Namespace(namespace.into()),
        Found::Outside => Value::outside(name, []),
        Found::Missing => Value::Unknown,
    }
}

/// Meanings that are looked for in one place after another, until one has any.
struct FirstFound(Vec<Meaning>);

impl FirstFound {
    fn or_else(self, next: impl FnOnce() -> Vec<Meaning>) -> Self {
        or_else(self.0, next)
    }
}

fn or_else(found: Vec<Meaning>, next: impl FnOnce() -> Vec<Meaning>) -> FirstFound {
    FirstFound(if found.is_empty() { next() } else { found })
}

fn is_seen_by(symbol: &Symbol, term: &Term) -> bool {
    !matches!(symbol.kind(), Kind::Export | Kind::Test) && !is_declared_by(symbol, term)
}

/// Whether the term is part of the symbol's own declaration, as the first `tax` is in `use tax::tax`.
fn is_declared_by(symbol: &Symbol, term: &Term) -> bool {
    let is_other_name = matches!(symbol.kind(), Kind::Import | Kind::Export | Kind::ImportAll | Kind::Alias);
    let mut definition = symbol.values().filter(|_| is_other_name).chain(symbol.bases());
    symbol.file.id == term.file.id && definition.any(|whole| whole.chain().any(|part| part.id == term.id))
}

/// Of the variables of one name in a scope, the one that was last declared before the term.
fn in_force(mut declared: Vec<Symbol>, scope: &Symbol, term: &Term, is_deferred: bool) -> Vec<Symbol> {
    if is_deferred && scope.kind().is_module() {
        declared.retain(|symbol| symbol.kind() != Kind::Narrowed);
        return declared;
    }
    match declared.iter().rposition(|symbol| symbol.facts().visible_from <= term.id) {
        Some(last) if declared[last].kind().is_value() && term.role() != Role::Type => {
            vec![declared.swap_remove(last)]
        }
        Some(_) if declared.iter().all(|symbol| symbol.kind().is_value()) => {
            declared.retain(|symbol| symbol.facts().visible_from <= term.id);
            declared.split_off(declared.len() - 1)
        }
        _ => {
            declared.retain(|symbol| is_deferred || !symbol.kind().is_value());
            declared
        }
    }
}

/// Whether the language lets a name in this role refer to it at all.
fn can_play(meaning: &Meaning, role: Role) -> bool {
    match (meaning, role) {
        (Meaning::Symbol(it), Role::Type | Role::Inherit)
            if it.symbol.dialect().modules != Modules::JavaScript =>
        {
            let kind = it.symbol.kind();
            !(it.symbol.dialect().separates_types && (kind.is_value() || kind == Kind::Function))
        }
        (Meaning::Symbol(it), Role::Type) => !(it.symbol.kind().is_value() && it.symbol.is_local()),
        (Meaning::Symbol(it), Role::Call) => {
            let is_hidden = it.symbol.dialect().separates_functions && it.symbol.kind().is_value();
            !is_hidden && it.symbol.kind() != Kind::Module
        }
        (Meaning::Value(Value::Definition(module, _)), Role::Call) => {
            module.dialect().modules != Modules::Rust
        }
        _ => true,
    }
}

/// Where a type and a value, or a field and a method, have one name, keeps those that suit the role.
pub(super) fn prefer_for(role: Role, mut meanings: Vec<Meaning>) -> Vec<Meaning> {
    let suits = |meaning: &Meaning| {
        meaning.symbol().is_none_or(|symbol| match (role, symbol.kind()) {
            (Role::Type | Role::Inherit, kind) => !kind.is_value() && !kind.is_code(),
            (Role::Call | Role::Value, Kind::Interface | Kind::Alias) => false,
            (Role::Call, kind) => !kind.is_value() || symbol.dialect().is_dynamic,
            (Role::Value, Kind::Function) => symbol.dialect().is_dynamic || symbol.is_property(),
            _ => true,
        })
    };
    if meanings.iter().any(|meaning| meaning.symbol().is_some() && suits(meaning)) {
        meanings.retain(suits);
    }
    meanings
}
