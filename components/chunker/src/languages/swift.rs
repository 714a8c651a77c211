//! Rules for Swift.

use super::prelude::*;

pub static SWIFT: Syntax = Syntax {
    language: || tree_sitter_swift::LANGUAGE.into(),
    facts: include_str!("../../rules/swift.rules"),
    rules: &[&[
        ("comment multiline_comment", Comment),
        ("attribute", Decorator(First)),
        ("class_declaration", Hook(class)),
        ("protocol_declaration", Define(Kind::Interface)),
        ("function_declaration protocol_function_declaration init_declaration", Define(Kind::Function)),
        ("deinit_declaration", Hook(|walk, place| unnamed(walk, "deinit", place.node))),
        ("subscript_declaration", Hook(|walk, place| unnamed(walk, "subscript", place.node))),
        ("typealias_declaration associatedtype_declaration", Define(Kind::Type)),
        ("property_declaration protocol_property_declaration", Hook(property)),
        ("enum_entry", Hook(cases)),
        ("statements", Local),
        ("inheritance_specifier", Refer(Use::Inherit, First)),
        ("call_expression", Hook(call)),
        ("constructor_expression", Refer(Use::Call, First)),
        ("type_identifier", Refer(Use::Type, Here)),
        ("import_declaration", Hook(import)),
    ]],
    names: &[&[
        ("simple_identifier type_identifier", Here),
        ("navigation_expression navigation_suffix", To(Field::Suffix)),
        ("user_type", First),
        // The grammar reads `a + f(x)` and `try f(x)` as calls of `a + f` and `try f`.
        (
            "pattern prefix_expression additive_expression multiplicative_expression try_expression await_expression",
            Last,
        ),
    ]],
};

fn class(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Name)?;
    let kind = match walk.text(walk.field(place.node, Field::DeclarationKind)?) {
        "struct" => Kind::Struct,
        "enum" => Kind::Enum,
        "extension" => {
            walk.define_as("", walk.text(name), Kind::Impl, place.node, name)?.defines_name = false;
            return Some(());
        }
        _ => Kind::Class,
    };
    walk.define(kind, place.node, name).map(drop)
}

fn unnamed(walk: &mut Walk, name: &'static str, node: Node) -> Option<()> {
    walk.define_as("", name, Kind::Method, node, node).map(drop)
}

fn property(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.table.name_in(walk.field(place.node, Field::Name)?)?;
    let keywords = walk.lines.slice(place.node.start_byte()..name.start_byte());
    let is_constant = walk.owner().is_none() && keywords.trim_end().ends_with("let");
    walk.define(if is_constant { Kind::Constant } else { Kind::Variable }, place.node, name).map(drop)
}

fn cases(walk: &mut Walk, place: Place) -> Option<()> {
    for name in walk.table.fields(place.node, Field::Name) {
        walk.define(Kind::Field, place.node, name);
    }
    Some(())
}

/// The grammar also takes a subscript for a call.
fn call(walk: &mut Walk, place: Place) -> Option<()> {
    let is_subscript = walk.text(walk.table.step(place.node, Last)?).starts_with('[');
    (!is_subscript).then(|| _ = walk.refer_at(Use::Call, place.node, First))
}

fn import(walk: &mut Walk, place: Place) -> Option<()> {
    walk.import(walk.text(child_of_kind(place.node, "identifier")?), [], place.node);
    Some(())
}
