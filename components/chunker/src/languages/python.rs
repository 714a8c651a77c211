//! Rules for Python.

use super::prelude::*;

pub static PYTHON: Syntax = Syntax {
    language: || tree_sitter_python::LANGUAGE.into(),
    facts: include_str!("../../rules/python.rules"),
    rules: &[&[
        ("module", Hook(module)),
        ("comment", Comment),
        ("string", Hook(string)),
        ("decorator", Decorator(First)),
        ("function_definition", Hook(|walk, place| documented(walk, Kind::Function, place.node))),
        ("class_definition", Hook(class)),
        ("type_alias_statement", DefineAt(Kind::Type, To(Field::Left))),
        ("assignment", Hook(assignment)),
        ("call", Refer(Use::Call, To(Field::Function))),
        ("type", Hook(|walk, place| annotation(walk, place.node.named_child(0)?, 0))),
        ("import_statement", Hook(import)),
        ("import_from_statement", Hook(import_from)),
    ]],
    names: &[&[("identifier", Here), ("attribute", To(Field::Attribute)), ("type generic_type", First)]],
};

const MAX_ANNOTATION_DEPTH: usize = 12;

fn module(walk: &mut Walk, place: Place) -> Option<()> {
    walk.found.docstring = Some(walk.text(docstring(place.node)?));
    Some(())
}

fn docstring(body: Node) -> Option<Node> {
    let first = children(body).find(|child| !child.is_extra())?;
    let value = if first.kind() == "expression_statement" { first.named_child(0)? } else { first };
    (value.kind() == "string").then_some(value)
}

/// Only a string with a prefix, such as `f`, can hold code.
fn string(walk: &mut Walk, place: Place) -> Option<()> {
    walk.text(place.node).starts_with(['"', '\'']).then(|| walk.skip_children())
}

fn documented(walk: &mut Walk, kind: Kind, node: Node) -> Option<()> {
    let doc = walk.field(node, Field::Body).and_then(docstring).map(|string| walk.text(string));
    walk.define_at(kind, node, To(Field::Name))?.docstring = doc;
    Some(())
}

fn class(walk: &mut Walk, place: Place) -> Option<()> {
    documented(walk, Kind::Class, place.node);
    for base in children(walk.field(place.node, Field::Superclasses)?) {
        let unsubscripted = if base.kind() == "subscript" { base.named_child(0)? } else { base };
        walk.refer(Use::Inherit, unsubscripted);
    }
    Some(())
}

fn assignment(walk: &mut Walk, place: Place) -> Option<()> {
    if walk.is_local() {
        return None;
    }
    let left = walk.field(place.node, Field::Left)?;
    let targets = match left.kind() {
        "pattern_list" | "tuple_pattern" => children(left).collect(),
        _ => vec![left],
    };
    for name in targets.into_iter().filter(|target| target.kind() == "identifier") {
        walk.define(Kind::of_value_named(walk.text(name)), place.node, name);
    }
    Some(())
}

/// Much of an annotation is parsed as an ordinary expression, with no `type` node around its parts.
fn annotation(walk: &mut Walk, node: Node, depth: usize) -> Option<()> {
    if let Some(name) = walk.table.name_in(node) {
        if !matches!(walk.text(name), "str" | "int" | "bool" | "float" | "bytes" | "list" | "dict" | "tuple")
        {
            walk.refer(Use::Type, name);
        }
    } else if depth < MAX_ANNOTATION_DEPTH && matches!(node.kind(), "subscript" | "binary_operator" | "list")
    {
        children(node).for_each(|part| _ = annotation(walk, part, depth + 1));
    }
    Some(())
}

fn imported<'a>(walk: &Walk<'_, 'a>, statement: Node) -> Vec<&'a str> {
    let names = walk.table.fields(statement, Field::Name).into_iter();
    names.map(|name| walk.text(walk.field(name, Field::Name).unwrap_or(name))).collect()
}

fn import(walk: &mut Walk, place: Place) -> Option<()> {
    for module in imported(walk, place.node) {
        walk.import(module, [], place.node);
    }
    walk.skip_children();
    Some(())
}

fn import_from(walk: &mut Walk, place: Place) -> Option<()> {
    let module = walk.text(walk.field(place.node, Field::ModuleName)?);
    walk.import(module, imported(walk, place.node), place.node);
    walk.skip_children();
    Some(())
}
