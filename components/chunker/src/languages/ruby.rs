//! Rules for Ruby.

use super::prelude::*;

pub static RUBY: Syntax = Syntax {
    language: || tree_sitter_ruby::LANGUAGE.into(),
    facts: include_str!("../../rules/ruby.rules"),
    rules: &[&[
        ("comment", Comment),
        ("class", Hook(|walk, place| scoped(walk, Kind::Class, place.node))),
        ("module", Hook(|walk, place| scoped(walk, Kind::Namespace, place.node))),
        ("method singleton_method", Hook(method)),
        ("assignment", Hook(constant)),
        ("superclass", ReferEach(Use::Inherit)),
        ("call", Hook(call)),
        ("constant", Refer(Use::Type, Here)),
    ]],
    names: &[&[("identifier constant", Here), ("scope_resolution", To(Field::Name))]],
};

fn scoped(walk: &mut Walk, kind: Kind, node: Node) -> Option<()> {
    let path = walk.field(node, Field::Name)?;
    let scope = walk.field(path, Field::Scope).map_or("", |scope| walk.text(scope));
    walk.define_in(&scope.replace("::", "."), kind, node, walk.table.name_in(path)?).map(drop)
}

fn method(walk: &mut Walk, place: Place) -> Option<()> {
    let kind = if walk.owner().is_some() { Kind::Method } else { Kind::Function };
    walk.define_at(kind, place.node, To(Field::Name)).map(drop)
}

fn constant(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Left).filter(|left| left.kind() == "constant")?;
    walk.define(Kind::Constant, place.node, name).map(drop)
}

/// Most of what other languages declare, Ruby does by calling a method.
fn call(walk: &mut Walk, place: Place) -> Option<()> {
    let node = place.node;
    let method = walk.field(node, Field::Method)?;
    let receiver = walk.field(node, Field::Receiver);
    let arguments = walk.field(node, Field::Arguments).into_iter().flat_map(children);
    match (receiver.map(|receiver| walk.text(receiver)), walk.text(method)) {
        (None, verb @ ("require" | "require_relative" | "load")) => {
            let path = walk.unquoted(arguments.take(1).find(|first| first.kind() == "string")?);
            let here = if verb == "require_relative" && !path.starts_with('.') { "./" } else { "" };
            walk.import(&format!("{here}{path}"), [], node);
        }
        (None, "include" | "extend" | "prepend") => {
            arguments.for_each(|name| _ = walk.refer(Use::Inherit, name))
        }
        (None, "attr_reader" | "attr_writer" | "attr_accessor") => {
            for symbol in arguments.filter(|argument| argument.kind() == "simple_symbol") {
                walk.define_as("", walk.text(symbol).trim_start_matches(':'), Kind::Field, node, symbol);
            }
        }
        (
            None | Some("RSpec"),
            "describe" | "context" | "it" | "specify" | "test" | "feature" | "scenario",
        ) => {
            walk.field(node, Field::Block)?;
            let title = arguments.take(1).next()?;
            walk.define_as("", walk.unquoted(title), Kind::Test, node, title)?;
        }
        (Some(_), "new") => _ = walk.refer(Use::Call, receiver?),
        _ => _ = walk.refer(Use::Call, method),
    }
    Some(())
}
