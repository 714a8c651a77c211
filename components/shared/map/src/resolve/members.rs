//! Finds a member of a value: in its type, in what extends that type, and in what it inherits from.

use std::rc::Rc;

use super::names::{prefer_for, value_of_found};
use super::state::Resolver;
use super::value::{Bindings, Meaning, Value};
use crate::dialect::Modules;
use crate::facts::{Form, Kind, Role, Symbol, Term, key};
use crate::modules;

/// One search through a type and its ancestors.
struct Search<'a> {
    name: &'a str,
    role: Role,
    receiver: &'a Value,
    seen: Vec<Symbol>,
    found: Vec<Meaning>,
    /// The first ancestor from outside the repository.
    outside: Option<Value>,
}

impl Resolver<'_> {
    pub(super) fn member_of_term(&self, subject: &Term, term: &Term) -> Vec<Meaning> {
        let receiver = self.value(subject);
        let mut meanings = Vec::new();
        for alternative in receiver.alternatives() {
            let mut found = self.member(alternative, term);
            if !found.iter().any(|meaning| meaning.symbol().is_some()) {
                let extensions = self.extension_functions(alternative, term);
                found = if extensions.is_empty() { found } else { extensions };
            }
            let names_class = matches!(alternative, Value::Definition(it, _) if it.kind() == Kind::Class);
            if subject.form() == Form::Super
                || names_class && subject.form().is_use() && subject.name() != "cls"
            {
                for meaning in &mut found {
                    if let Meaning::Symbol(reference) = meaning {
                        reference.dispatched_on = None;
                    }
                }
            }
            meanings.extend(found);
        }
        meanings
    }

    fn member(&self, receiver: &Value, term: &Term) -> Vec<Meaning> {
        let or = |found: Vec<Meaning>, other: Meaning| if found.is_empty() { vec![other] } else { found };
        let outside = || Meaning::Value(Value::outside(term.name(), []));
        match receiver {
            Value::Unknown | Value::Null => vec![Meaning::UNKNOWN],
            Value::Namespace(namespace) => or(self.in_namespace(namespace, term), outside()),
            Value::Folder(folder) => {
                let found = modules::python_submodule(&self.files, folder, term.name());
                vec![found.map_or_else(outside, |found| Meaning::Value(value_of_found(found, "")))]
            }
            Value::Definition(module, _) if module.kind().is_module() => {
                let found = self.in_module(module, term, &mut Vec::new());
                if found.is_empty() { self.member_of_default_export(module, term) } else { found }
            }
            Value::Outside(name, _) => or(self.added_to_outside_type(name, term), outside()),
            Value::Tuple(_) => vec![outside()],
            _ => self.member_named(receiver, term.name(), term.role()),
        }
    }

    /// CommonJS exports one object, whose members are imported as the module's, and the other way about.
    fn member_of_default_export(&self, module: &Symbol, term: &Term) -> Vec<Meaning> {
        if !module.dialect().modules.has_exports() {
            return vec![Meaning::UNKNOWN];
        }
        if term.name() == "default" {
            return vec![Meaning::Value(Value::definition(module.clone()))];
        }
        let exported = self.default_export(module);
        let members = || exported.alternatives().iter().flat_map(|it| self.member(it, term)).collect();
        self.deeper(members).unwrap_or_else(|| vec![Meaning::UNKNOWN])
    }

    pub(super) fn default_export(&self, module: &Symbol) -> Value {
        Value::either(module.children_named("default").map(|export| self.value_of_symbol(&export)))
    }

    /// The members of that name which are the repository's own, if there are any.
    pub(super) fn own_members(&self, receiver: &Value, term: &Term) -> Vec<Meaning> {
        let mut found = self.member_named(receiver, term.name(), term.role());
        let is_type = matches!(term.role(), Role::Type | Role::Inherit);
        found.retain(|meaning| {
            meaning.symbol().is_some_and(|symbol| {
                let is_hidden = match symbol.kind() {
                    kind if is_type => kind.is_value() || kind.is_code(),
                    Kind::Variable => term.role() == Role::Call && symbol.dialect().separates_functions,
                    Kind::Function => term.role() == Role::Value && symbol.dialect().separates_functions,
                    _ => false,
                };
                !is_hidden && !symbol.is_constructor()
            })
        });
        if found.is_empty() && term.role() == Role::Call {
            self.extension_functions(receiver, term)
        } else {
            found
        }
    }

    pub fn member_named(&self, receiver: &Value, name: &str, role: Role) -> Vec<Meaning> {
        let mut meanings = Vec::new();
        for instance in self.concrete(receiver).alternatives() {
            let Some(start) = instance.symbol() else {
                let is_outside = matches!(instance, Value::Outside(..) | Value::Tuple(_));
                meanings.push(if is_outside {
                    Meaning::Value(Value::outside(name, []))
                } else {
                    Meaning::UNKNOWN
                });
                continue;
            };
            // The receiver stays as it was given, so that `self.copy()` is still a `Self` to a subclass.
            let receiver = if matches!(receiver, Value::Parameter(_)) { receiver } else { instance };
            let mut search =
                Search { name, role, receiver, seen: Vec::new(), found: Vec::new(), outside: None };
            self.search(instance, &mut search);
            for meaning in &mut search.found {
                if let Meaning::Symbol(reference) = meaning {
                    reference.dispatched_on = Some(start.clone());
                }
            }
            if search.found.is_empty() {
                search.found.extend(search.outside.map(|_| Meaning::Value(Value::outside(name, []))));
                search.found.push(Meaning::Missing(start.clone()));
            }
            meanings.extend(search.found);
        }
        meanings
    }

    fn search(&self, instance: &Value, search: &mut Search) {
        let Some(owner) = instance.symbol() else {
            search.outside = search.outside.take().or(Some(instance.clone()));
            return;
        };
        if search.seen.contains(owner) {
            return;
        }
        search.seen.push(owner.clone());
        let mut inherent = Vec::new();
        let mut implemented = Vec::new();
        for scope in [owner].into_iter().chain(self.extensions(owner).iter()) {
            let mut members: Vec<_> = scope.children_named(search.name).filter(is_member).collect();
            if search.name == "constructor" {
                members = scope.children(Kind::is_code).into_iter().filter(Symbol::is_constructor).collect();
            }
            if !members.is_empty() {
                let bindings = self.bindings_in(scope, instance, search.receiver);
                let is_of_trait = scope.kind() == Kind::Extension && scope.bases().next().is_some();
                let list = if is_of_trait { &mut implemented } else { &mut inherent };
                list.extend(members.into_iter().flat_map(|member| self.follow(member, &bindings)));
            }
        }
        let is_method = |meaning: &Meaning| meaning.symbol().is_some_and(|it| it.kind() == Kind::Function);
        if !inherent.iter().any(is_method) {
            inherent.extend(implemented);
        }
        search.found.extend(prefer_for(search.role, inherent));

        // An overload or a method may be inherited beside what was found.
        let dialect = owner.dialect();
        let seeks_more = search.role == Role::Call && dialect.has_overloads && search.name != "constructor";
        let is_settled = |found: &[Meaning]| {
            !found.is_empty()
                && !(seeks_more && (dialect.has_implicit_receiver || !found.iter().any(is_method)))
        };
        if is_settled(&search.found) {
            return;
        }
        let ancestors = self.ancestors_for_members(instance);
        for (place, base) in ancestors.iter().enumerate() {
            self.deeper(|| self.search(base, search));
            if dialect.modules == Modules::Python {
                self.prefer_later_overrides(&ancestors[place + 1..], search);
            }
            if is_settled(&search.found) {
                return;
            }
        }
    }

    /// Where two bases share an ancestor, Python looks in both before it looks in that.
    fn prefer_later_overrides(&self, later_bases: &[Value], search: &mut Search) {
        let Some(ancestor) = search.found.first().and_then(Meaning::symbol).and_then(Symbol::owner) else {
            return;
        };
        let shares_it =
            |base: &&Value| base.symbol().is_some_and(|base| self.supertypes(base).contains(&ancestor));
        for base in later_bases.iter().filter(shares_it) {
            let earlier = std::mem::take(&mut search.found);
            self.deeper(|| self.search(base, search));
            if !search.found.is_empty() {
                return;
            }
            search.found = earlier;
        }
    }

    /// What the type parameters and the receiver stand for inside a type, or inside an extension of it.
    pub(super) fn bindings_in(&self, scope: &Symbol, instance: &Value, receiver: &Value) -> Bindings {
        let mut bindings = vec![(scope.clone(), self.instance_of(receiver))];
        if let Value::Definition(_, bound) = instance {
            bindings.extend(bound.iter().cloned());
        } else if scope.kind() == Kind::Extension {
            self.extended(scope).infer(instance, &mut bindings);
        } else if !instance.contents().is_empty() {
            bindings.extend(self.type_parameters(scope).into_iter().zip(instance.contents().iter().cloned()));
        }
        bindings.into()
    }

    /// The type that an extension adds to.
    pub fn extended(&self, extension: &Symbol) -> Value {
        self.instance_of(&Value::either(extension.values().map(|value| self.value(&value))))
    }

    /// The scopes, in any file, that add members to a type.
    pub fn extensions(&self, owner: &Symbol) -> Rc<[Symbol]> {
        self.once(&self.extensions, owner.clone(), Rc::default(), || {
            let adds_to_it = |other: &Symbol| match other.kind() {
                Kind::Extension => {
                    self.extended(other).alternatives().iter().any(|it| it.symbol() == Some(owner))
                }
                _ => other != owner && other.has_mark("partial") && other.is_same_type(owner),
            };
            let files = self.files.with(key::extends(owner, owner.name()));
            let others = files.iter().filter(|file| file.dialect.family == owner.dialect().family);
            let named = others.flat_map(|file| file.symbols()).filter(|it| {
                (it.kind() == Kind::Extension || it.kind().has_members()) && it.shown_name() == owner.name()
            });
            // An object is extended through whichever variable holds it.
            let is_object =
                matches!(owner.kind(), Kind::Object | Kind::Function) && owner.dialect().is_dynamic;
            let in_file = owner.file.symbols().take_while(|_| is_object);
            let by_other_name =
                in_file.filter(|it| it.kind() == Kind::Extension && it.shown_name() != owner.name());
            named.chain(by_other_name).filter(adds_to_it).collect()
        })
    }

    /// What the repository adds to a type from outside, as `impl Tidy for String` does.
    fn added_to_outside_type(&self, type_name: &str, term: &Term) -> Vec<Meaning> {
        let files = self.files.with(key::extends(&term.scope(), type_name));
        let members = files.iter().flat_map(|file| file.symbols_named(term.name()));
        let added = members.filter(|member| {
            let extends_it =
                |it: Symbol| matches!(self.extended(&it), Value::Outside(name, _) if *name == *type_name);
            member.dialect().family == term.file.dialect.family
                && member.owner().filter(|owner| owner.kind() == Kind::Extension).is_some_and(extends_it)
        });
        added.map(|member| Meaning::of(member, Bindings::default())).collect()
    }

    /// The functions that are called as if they were members of their first argument.
    fn extension_functions(&self, receiver: &Value, term: &Term) -> Vec<Meaning> {
        if !term.file.dialect.has_implicit_receiver || *receiver == Value::Unknown {
            return Vec::new();
        }
        let files = self.files.with(key::extension_function(term.name()));
        let functions = files.iter().flat_map(|file| file.symbols_named(term.name()));
        let mut ranked: Vec<_> = functions
            .filter(|function| function.has_mark("extension"))
            .filter_map(|function| {
                let declared =
                    self.value_of_symbol(function.children(|kind| kind == Kind::Receiver).first()?);
                let fit = self.fit(&declared, receiver)?;
                let mut bindings = Vec::new();
                declared.infer(receiver, &mut bindings);
                Some((fit, Meaning::of(function, bindings.into())))
            })
            .collect();
        ranked.sort_by_key(|(fit, _)| std::cmp::Reverse(*fit));
        // A type from outside may have a member of that name itself, so there only a sure fit counts.
        let is_outside = receiver.symbol().is_none() && !matches!(receiver, Value::Parameter(_));
        let is_sure = ranked.first().is_some_and(|(fit, _)| *fit > 0 || !is_outside);
        let meanings = ranked.into_iter().map(|(_, mut meaning)| {
            if let Meaning::Symbol(reference) = &mut meaning {
                reference.is_ambiguous = !is_sure;
            }
            meaning
        });
        meanings.collect()
    }
}

fn is_member(symbol: &Symbol) -> bool {
    !matches!(
        symbol.kind(),
        Kind::TypeParameter | Kind::Parameter | Kind::Receiver | Kind::Narrowed | Kind::Test
    ) && !(symbol.parent().is_some_and(|parent| parent.kind().is_code()))
}
