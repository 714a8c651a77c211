//! Finds the subtypes of a type, and the methods that override a method.

use super::link::Link;
use super::sites::uses_of;
use super::target::Target;
use crate::facts::{Kind, Symbol, key};
use crate::resolve::Resolver;

pub fn implementers(resolver: &Resolver, target: &Target) -> Vec<Link> {
    let symbol = target.first();
    match symbol.owner().filter(|_| !symbol.kind().has_members()) {
        Some(owner) => overrides(resolver, symbol, &owner),
        None => subtypes(resolver, target),
    }
}

/// Direct subtypes have distance 1, theirs 2, and so on.
fn subtypes(resolver: &Resolver, target: &Target) -> Vec<Link> {
    let mut links = implicit_subtypes(resolver, target.first());
    let mut pending = std::collections::VecDeque::from([(target.clone(), 1)]);
    let mut seen = target.symbols.clone();
    while let Some((base, distance)) = pending.pop_front() {
        for link in uses_of(resolver, &base).into_iter().filter(|link| link.role == "inherit") {
            let extended = (link.from.kind() == Kind::Extension).then(|| resolver.extended(&link.from));
            let subtype = extended.as_ref().and_then(|it| it.symbol()).unwrap_or(&link.from);
            let can_be_extended = link.from.kind().has_members() && subtype.dialect().family != "rust"
                || subtype.kind() == Kind::Interface;
            if link.is_resolved && can_be_extended && subtype.is_listed() && !seen.contains(subtype) {
                seen.push(subtype.clone());
                pending.push_back((Target::of(&resolver.files, subtype), distance + 1));
            }
            links.push(Link { distance, ..link });
        }
    }
    links
}

fn implicit_subtypes(resolver: &Resolver, interface: &Symbol) -> Vec<Link> {
    let required =
        if interface.is_implicit_interface() { resolver.required_methods(interface) } else { Vec::new() };
    let mut types: Vec<Symbol> = Vec::new();
    for method in required.iter().flat_map(|method| namesakes(resolver, method)) {
        let owner = method.owner().map(|owner| resolver.concrete(&crate::resolve::Value::Parameter(owner)));
        types.extend(owner.and_then(|owner| owner.symbol().cloned()).filter(|owner| !types.contains(owner)));
    }
    types.retain(|it| it.kind() == Kind::Class && it != interface && resolver.is_subtype(it, interface));
    types.into_iter().map(|subtype| declared_at(subtype, "inherit", interface)).collect()
}

fn overrides(resolver: &Resolver, method: &Symbol, owner: &Symbol) -> Vec<Link> {
    let overrides = |other: &Symbol| {
        let has_same_shape =
            !method.dialect().has_overloads || other.parameters().len() == method.parameters().len();
        has_same_shape
            && other.owner().is_some_and(|it| {
                it.shown_name() != owner.shown_name()
                    || it.file.id != owner.file.id && it.kind() != Kind::Extension
            })
            && other.owner().is_some_and(|it| resolver.is_subtype(&it, owner))
    };
    namesakes(resolver, method)
        .into_iter()
        .filter(overrides)
        .map(|it| declared_at(it, "override", method))
        .collect()
}

fn namesakes(resolver: &Resolver, method: &Symbol) -> Vec<Symbol> {
    let files = resolver.files.with(key::defines(method.name()));
    let files = files.iter().filter(|file| file.dialect.family == method.dialect().family);
    files.flat_map(|file| file.symbols_named(method.name())).filter(Symbol::is_listed).collect()
}

fn declared_at(symbol: Symbol, role: &str, to: &Symbol) -> Link {
    let line = symbol.facts().line;
    Link {
        from: symbol,
        line,
        role: role.to_owned(),
        to: to.clone(),
        through: None,
        is_resolved: true,
        distance: 1,
    }
}
