//! Finds the lines that use a definition, and the definitions that some lines use.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::link::Link;
use super::target::Target;
use crate::dialect::Modules;
use crate::facts::{File, Form, Kind, Role, Symbol, Term, key};
use crate::resolve::{Meaning, Reference, Resolver, Value};

/// A name with more definitions than this says nothing about which one an unknown value has.
const MAX_POSSIBLE_CALLEES: usize = 8;

/// Every use of a target, under its own name and under those that imports and variables give it.
pub fn uses_of(resolver: &Resolver, target: &Target) -> Vec<Link> {
    let symbol = target.first();
    let mut search = Search { resolver, target, pending: Vec::new(), queued: FxHashSet::default() };
    search.queue_name(symbol);
    if let Some(owner) = symbol.owner().filter(|_| symbol.is_constructor()) {
        search.queue_everywhere(&owner.shown_name());
        search.queue_name(&owner);
    }
    if symbol.file.symbols_named("default").any(|export| search.holds_target(&export)) {
        search.queue_importers(&symbol.file);
    }

    let mut links = Vec::new();
    while let Some((file, name)) = search.pending.pop() {
        let Some(word) = file.facts.words.iter().position(|word| *word == name) else { continue };
        let is_constructor_call = |name: u32| symbol.is_constructor() && file.word(name) == "constructor";
        for site in file.uses(|term| term.name as usize == word || is_constructor_call(term.name)) {
            let Some(link) = search.judge(&site) else { continue };
            if link.is_resolved && site.role() != Role::Call {
                search.queue_aliases(&site);
            }
            links.push(link);
        }
    }
    links
}

struct Search<'a, 's> {
    resolver: &'a Resolver<'s>,
    target: &'a Target,
    /// Files, each with a name to look for in it.
    pending: Vec<(Rc<File>, String)>,
    queued: FxHashSet<(usize, String)>,
}

impl Search<'_, '_> {
    fn queue(&mut self, file: Rc<File>, name: &str) {
        if self.queued.insert((file.id, name.to_owned())) {
            self.pending.push((file, name.to_owned()));
        }
    }

    fn queue_everywhere(&mut self, name: &str) {
        let files = &self.resolver.files;
        let dialect = self.target.first().dialect();
        for &file in files.ids_with(key::mentions(name)).iter() {
            if crate::dialect::Dialect::of(files.source.language(file)).may_call(dialect) {
                self.queue(files.get(file), name);
            }
        }
    }

    /// Queues the files that can see a symbol by its name.
    fn queue_name(&mut self, symbol: &Symbol) {
        let is_private_import = symbol.kind() == Kind::Import
            && !matches!(symbol.dialect().modules, Modules::Python | Modules::Rust);
        if symbol.name() == "default" && symbol.dialect().modules == Modules::JavaScript {
            return self.queue_importers(&symbol.file);
        }
        if symbol.is_local() || is_private_import {
            self.queue(symbol.file.clone(), symbol.name());
        } else {
            self.queue_everywhere(symbol.name());
        }
    }

    /// A default export is imported under any name.
    fn queue_importers(&mut self, module: &Rc<File>) {
        let stems = [key::stem(&module.path), ""];
        for file in stems.into_iter().flat_map(|stem| self.resolver.files.with(key::imports(stem))) {
            for alias in file.symbols().filter(|it| matches!(it.kind(), Kind::Import | Kind::Export)) {
                let is_whole = |value: Term| value.form() == Form::Module || value.name() == "default";
                let is_new = self.queued.insert((file.id, format!("{} from {}", alias.id, module.id)));
                if is_new && alias.values().any(is_whole) && self.holds_target(&alias) {
                    self.queue_name(&alias);
                }
            }
        }
    }

    /// Queues the imports and variables whose value is this use.
    fn queue_aliases(&mut self, site: &Term) {
        let symbols =
            (0..).zip(&site.file.facts.symbols).filter(|(_, symbol)| symbol.values.contains(&site.id));
        for alias in symbols.map(|(id, _)| site.file.symbol(id)) {
            let is_alias = matches!(alias.kind(), Kind::Import | Kind::Export | Kind::Variable);
            if is_alias && alias.name() != site.name() && self.holds_target(&alias) {
                self.queue_name(&alias);
            }
        }
    }

    /// Whether a symbol is another name for the target, or for the class that it constructs.
    fn holds_target(&self, alias: &Symbol) -> bool {
        let followed = alias.values().filter(|value| value.form().is_use() && alias.kind() != Kind::Variable);
        let mut meanings = followed.flat_map(|value| self.resolver.meanings(&value).to_vec());
        meanings.any(|meaning| meaning.symbol().is_some_and(|symbol| self.is_target_or_its_class(symbol)))
            || self.is_target_value(&self.resolver.value_of_symbol(alias))
    }

    fn is_target_or_its_class(&self, symbol: &Symbol) -> bool {
        let first = self.target.first();
        self.target.symbols.contains(symbol)
            || first.is_constructor() && first.owner().as_ref() == Some(symbol)
    }

    fn is_target_value(&self, value: &Value) -> bool {
        value.alternatives().iter().any(|value| match value {
            Value::Definition(module, _) if module.kind() == Kind::File => {
                module.children_named("default").any(|export| {
                    let exported = self.resolver.value_of_symbol(&export);
                    self.target.symbols.contains(&export)
                        || exported.symbol().is_some_and(|it| self.is_target_or_its_class(it))
                })
            }
            Value::Definition(symbol, _) => self.is_target_or_its_class(symbol),
            _ => false,
        })
    }

    fn judge(&self, site: &Term) -> Option<Link> {
        let meanings = with_constructors(self.resolver, site, self.target.first().is_constructor());
        let is_target =
            |meaning: &Meaning| meaning.symbol().is_some_and(|it| self.target.symbols.contains(it));
        let has_rival =
            meanings.iter().any(|it| matches!(it, Meaning::Symbol(it) if it.is_ambiguous) && !is_target(it));
        let is_alone = meanings.len() == 1;
        let links = meanings.iter().filter_map(|meaning| match meaning {
            Meaning::Symbol(reference) if is_target(meaning) => Some(Link::at(
                site,
                self.target.first(),
                !(reference.is_ambiguous && (has_rival || is_alone)),
            )),
            Meaning::Symbol(reference) => self.judge_other(site, reference),
            Meaning::Value(value @ Value::Definition(..)) if site.role() == Role::Call => {
                self.is_target_value(value).then(|| Link::at(site, self.target.first(), true))
            }
            _ => self.may_be_target(site, meaning).then(|| Link::at(site, self.target.first(), false)),
        });
        links.max_by_key(|link| (link.is_resolved, link.through.is_none()))
    }

    /// A name that refers to something else may still lead to the target.
    fn judge_other(&self, site: &Term, reference: &Reference) -> Option<Link> {
        let (named, target) = (&reference.symbol, self.target.first());
        if named.kind().is_value()
            && matches!(site.role(), Role::Call | Role::Import)
            && !target.is_constructor()
        {
            let is_alias =
                named.kind() == Kind::Variable && named.values().any(|value| value.form() != Form::Typed);
            if is_alias && self.is_target_value(&self.resolver.value_of_symbol(named)) {
                return Some(Link::at(site, target, true));
            }
        }
        let receiver = reference
            .dispatched_on
            .as_ref()
            .filter(|_| named.name() == target.name() && !target.is_constructor())?;
        let owner = target.owner()?;
        let has_same_shape = |own: &Symbol| own.parameters().len() == named.parameters().len();
        if target.dialect().has_overloads && !self.target.symbols.iter().any(has_same_shape) {
            return None;
        }
        let is_overridden = named
            .owner()
            .is_some_and(|it| it.shown_name() != owner.shown_name() || it.file.id != owner.file.id);
        let is_fixed = named.has_mark("private") || named.has_mark("static");
        let is_virtual = !is_fixed && (target.dialect().is_dynamic || target.kind() == Kind::Function);
        let is_resolved = is_overridden && is_virtual && self.resolver.is_subtype(&owner, receiver);
        // In TypeScript an object implements an interface by having its members.
        let may_implement = receiver.kind() == Kind::Interface
            && target.dialect().is_dynamic
            && target.kind() == Kind::Function;
        let is_embedded = target.dialect().has_implicit_interfaces && receiver.kind() != Kind::Interface;
        ((is_resolved || may_implement) && !is_embedded)
            .then(|| Link { through: Some(named.clone()), ..Link::at(site, target, is_resolved) })
    }

    /// Whether a use that was not traced to any symbol could be of the target.
    fn may_be_target(&self, site: &Term, meaning: &Meaning) -> bool {
        let target = self.target.first();
        let is_own_name = site.name() == target.name()
            || target.is_constructor() && target.owner().is_some_and(|it| it.shown_name() == site.name());
        let is_by_name = target.file.is_mapped_by_name();
        is_own_name
            && match meaning {
                Meaning::Value(Value::Unknown) => could_name(site, target),
                Meaning::Value(_) if site.form() == Form::Name => {
                    // With namespaces, a function can be in reach in ways that leave no trace in the file.
                    let is_imported = site.file.root().children_named(site.name()).next().is_some();
                    let may_be_in_reach = site.file.dialect.modules == Modules::Namespaces && !is_imported;
                    is_by_name
                        || may_be_in_reach
                            && site.role() == Role::Call
                            && target.kind().is_code()
                            && could_name(site, target)
                }
                Meaning::Value(_) => is_added_to_any_type(self.resolver, site, target),
                Meaning::Missing(receiver) => {
                    let is_of_subtype =
                        target.owner().is_some_and(|owner| self.resolver.is_subtype(&owner, receiver));
                    let is_open = target.dialect().is_dynamic && receiver.bases().next().is_none();
                    is_by_name
                        || is_of_subtype
                        || is_open && could_name(site, target)
                        || is_added_to_any_type(self.resolver, site, target)
                }
                Meaning::Symbol(_) => false,
            }
    }
}

/// Whether a use of this form can be of a symbol at all. `a.f()` is no call of a plain function in Go.
fn could_name(site: &Term, symbol: &Symbol) -> bool {
    let dialect = site.file.dialect;
    let is_member = symbol.owner().is_some();
    match site.form() {
        _ if site.file.is_mapped_by_name() || symbol.file.is_mapped_by_name() => true,
        _ if symbol.is_local() => false,
        Form::Name => !is_member || dialect.has_implicit_receiver,
        _ => {
            is_member
                || dialect.is_dynamic
                || symbol.has_mark("extension")
                || site.subject().is_some_and(|it| it.role() == Role::Type)
        }
    }
}

/// Whether it is a method of a trait, which an `impl` for a type parameter may give to any type.
fn is_added_to_any_type(resolver: &Resolver, site: &Term, symbol: &Symbol) -> bool {
    let is_open = |owner: Symbol| match owner.kind() {
        Kind::Interface => true,
        Kind::Extension => resolver.extended(&owner).symbol().is_none(),
        _ => false,
    };
    site.form() == Form::Member
        && symbol.dialect().modules == Modules::Rust
        && symbol.owner().is_some_and(is_open)
}

/// What a use refers to. If `wanted`, the call of a class is taken for that of its constructor.
fn with_constructors(resolver: &Resolver, site: &Term, wanted: bool) -> Vec<Meaning> {
    let meanings = resolver.meanings(site);
    if !wanted || site.role() != Role::Call {
        return meanings.to_vec();
    }
    let constructed = meanings.iter().flat_map(|meaning| {
        let Some(class) = meaning.symbol().filter(|it| it.kind() == Kind::Class) else {
            return vec![meaning.clone()];
        };
        let mut found = resolver.member_named(&Value::definition(class.clone()), "constructor", Role::Call);
        found.retain(|meaning| meaning.symbol().is_some());
        if found.len() > 1 && class.dialect().has_overloads {
            resolver.choose_for_call(found, site.call().as_ref())
        } else {
            found
        }
    });
    constructed.collect()
}

/// What the lines of a target call.
pub fn calls_in(resolver: &Resolver, target: &Target) -> Vec<Link> {
    let mut links = Vec::new();
    for symbol in &target.symbols {
        let lines = symbol.facts().line..=symbol.facts().end_line;
        for site in symbol.file.uses(|term| lines.contains(&term.line)) {
            let is_run = site.role() == Role::Call
                || site.role() == Role::Value && site.file.dialect.calls_without_brackets;
            if is_run || site.role() == Role::Value && site.form() == Form::Member {
                links.extend(callees_at(resolver, &site).into_iter().filter(|link| link.role == "call"));
            }
        }
    }
    links
}

fn callees_at(resolver: &Resolver, site: &Term) -> Vec<Link> {
    let meanings = resolver.meanings(site);
    let has_body = |meaning: &Meaning| meaning.symbol().is_some_and(|symbol| !symbol.has_mark("prototype"));
    let mut links = Vec::new();
    for meaning in meanings.iter().filter(|meaning| has_body(meaning) || !meanings.iter().any(has_body)) {
        match meaning {
            Meaning::Symbol(reference) => {
                let held =
                    reference.symbol.kind().is_value().then(|| resolver.value_of_symbol(&reference.symbol));
                let function =
                    held.as_ref().and_then(Value::symbol).filter(|it| it.kind().is_code() && it.is_listed());
                let callee = function.unwrap_or(&reference.symbol);
                links.extend(callee.is_listed().then(|| Link::at(site, callee, !reference.is_ambiguous)));
            }
            Meaning::Value(Value::Definition(module, _)) => {
                let exported =
                    module.children_named("default").map(|export| resolver.value_of_symbol(&export));
                links.extend(exported.filter_map(|value| Some(Link::at(site, value.symbol()?, true))));
            }
            Meaning::Value(Value::Unknown) if site.role() == Role::Call => {
                let files = resolver.files.ids_with(key::defines(site.name()));
                for &file in files.iter().filter(|_| files.len() <= MAX_POSSIBLE_CALLEES) {
                    let file = resolver.files.get(file);
                    let named =
                        file.symbols_named(site.name()).filter(|it| it.is_listed() && !it.kind().is_value());
                    let fitting =
                        named.filter(|it| site.file.dialect.may_call(it.dialect()) && could_name(site, it));
                    links.extend(fitting.map(|symbol| Link::at(site, &symbol, false)));
                }
            }
            _ => {}
        }
    }
    links
}
