//! Rules for Kotlin.

use super::prelude::*;

pub static KOTLIN: Syntax = Syntax {
    language: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    facts: include_str!("../../rules/kotlin.rules"),
    rules: &[&[
        ("line_comment block_comment", Comment),
        ("annotation", Decorator(Last)),
        ("class_declaration", Hook(class)),
        ("object_declaration", Define(Kind::Class)),
        ("function_declaration", Hook(function)),
        ("secondary_constructor", Hook(|walk, place| unnamed(walk, "constructor", place.node))),
        ("anonymous_initializer", Hook(|walk, place| unnamed(walk, "init", place.node))),
        ("type_alias", DefineAt(Kind::Type, To(Field::Type))),
        ("property_declaration", Hook(property)),
        ("class_parameter", Hook(constructor_property)),
        ("enum_entry", Hook(enum_entry)),
        ("lambda_literal block", Local),
        ("delegation_specifier", Refer(Use::Inherit, Last)),
        ("call_expression", Refer(Use::Call, First)),
        ("user_type", Hook(type_use)),
        ("import", Hook(import)),
    ]],
    names: &[&[
        ("identifier", Here),
        ("navigation_expression qualified_identifier unary_expression", Last),
        ("constructor_invocation explicit_delegation user_type nullable_type", First),
    ]],
};

fn class(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Name)?;
    let mut keywords = walk.lines.slice(place.node.start_byte()..name.start_byte()).split_whitespace().rev();
    let kind = match (keywords.next(), keywords.next()) {
        (Some("interface"), _) => Kind::Interface,
        (_, Some("enum")) => Kind::Enum,
        _ => Kind::Class,
    };
    walk.define(kind, place.node, name).map(drop)
}

/// An extension function is qualified by the type that it extends.
fn function(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Name)?;
    let receiver =
        children(place.node).take_while(|&child| child != name).find_map(|child| walk.table.name_in(child));
    walk.define_in(receiver.map_or("", |name| walk.text(name)), Kind::Function, place.node, name).map(drop)
}

fn unnamed(walk: &mut Walk, name: &'static str, node: Node) -> Option<()> {
    walk.define_as("", name, Kind::Method, node, node).map(drop)
}

fn property(walk: &mut Walk, place: Place) -> Option<()> {
    let name = child_of_kind(child_of_kind(place.node, "variable_declaration")?, "identifier")?;
    walk.define(Kind::of_value_named(walk.text(name)), place.node, name).map(drop)
}

fn constructor_property(walk: &mut Walk, place: Place) -> Option<()> {
    let name = child_of_kind(place.node, "identifier")?;
    let before = walk.lines.slice(place.node.start_byte()..name.start_byte()).trim_end();
    (before.ends_with("val") || before.ends_with("var"))
        .then(|| _ = walk.define(Kind::Field, place.node, name))
}

fn enum_entry(walk: &mut Walk, place: Place) -> Option<()> {
    walk.define(Kind::Field, place.node, child_of_kind(place.node, "identifier")?).map(drop)
}

fn type_use(walk: &mut Walk, place: Place) -> Option<()> {
    let name = children(place.node).filter(|part| part.kind() == "identifier").last()?;
    walk.refer(Use::Type, name).map(drop)
}

fn import(walk: &mut Walk, place: Place) -> Option<()> {
    let path = place.node.named_child(0)?;
    let name = walk.table.name_in(path).filter(|_| !walk.text(place.node).contains('*'));
    walk.import(walk.text(path), name.map(|name| walk.text(name)), place.node);
    Some(())
}
