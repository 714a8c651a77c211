//! Rules for Go.

use super::prelude::*;

pub static GO: Syntax = Syntax {
    language: || tree_sitter_go::LANGUAGE.into(),
    facts: include_str!("../../rules/go.rules"),
    rules: &[&[
        ("comment", Comment),
        ("interpreted_string_literal raw_string_literal", Skip),
        ("function_declaration method_elem", Define(Kind::Function)),
        ("method_declaration", Hook(method)),
        ("func_literal", Local),
        ("type_spec type_alias", Hook(type_spec)),
        ("const_spec", Hook(|walk, place| values(walk, Kind::Constant, place.node))),
        ("var_spec", Hook(|walk, place| values(walk, Kind::Variable, place.node))),
        ("field_declaration", Hook(field)),
        ("type_elem", Hook(embedded_interface)),
        ("call_expression", Refer(Use::Call, To(Field::Function))),
        ("composite_literal", Refer(Use::Call, To(Field::Type))),
        ("type_identifier", Hook(type_use)),
        ("import_spec", Hook(import)),
    ]],
    names: &[&[
        ("identifier type_identifier field_identifier", Here),
        ("selector_expression", To(Field::Member)),
        ("qualified_type", To(Field::Name)),
        ("generic_type parameter_declaration", To(Field::Type)),
        ("pointer_type parameter_list", First),
    ]],
};

fn method(walk: &mut Walk, place: Place) -> Option<()> {
    let receiver = walk.table.name_in(walk.field(place.node, Field::Receiver)?);
    let receiver = receiver.map_or("", |name| walk.text(name));
    walk.define_in(receiver, Kind::Method, place.node, walk.field(place.node, Field::Name)?).map(drop)
}

fn type_spec(walk: &mut Walk, place: Place) -> Option<()> {
    let kind = match walk.field(place.node, Field::Type)?.kind() {
        "struct_type" => Kind::Struct,
        "interface_type" => Kind::Interface,
        _ => Kind::Type,
    };
    walk.define_at(kind, place.node, To(Field::Name)).map(drop)
}

fn values(walk: &mut Walk, kind: Kind, node: Node) -> Option<()> {
    if walk.is_local() {
        return None;
    }
    for name in walk.table.fields(node, Field::Name) {
        walk.define(kind, node, name);
    }
    walk.enter_local(node);
    Some(())
}

fn field(walk: &mut Walk, place: Place) -> Option<()> {
    match walk.field(place.node, Field::Name) {
        Some(_) => values(walk, Kind::Field, place.node),
        None => walk.refer_at(Use::Inherit, place.node, To(Field::Type)).map(drop),
    }
}

fn embedded_interface(walk: &mut Walk, place: Place) -> Option<()> {
    let is_embedded = place.parent()?.node.kind() == "interface_type" && place.node.named_child_count() == 1;
    is_embedded.then(|| _ = walk.refer_at(Use::Inherit, place.node, First))
}

fn type_use(walk: &mut Walk, place: Place) -> Option<()> {
    let is_built_in = matches!(
        walk.text(place.node).trim_end_matches(|c: char| c.is_ascii_digit()),
        "any" | "bool" | "byte" | "error" | "float" | "int" | "rune" | "string" | "uint"
    );
    (!is_built_in).then(|| _ = walk.refer(Use::Type, place.node))
}

fn import(walk: &mut Walk, place: Place) -> Option<()> {
    walk.import(walk.unquoted(walk.field(place.node, Field::Path)?), [], place.node);
    Some(())
}
