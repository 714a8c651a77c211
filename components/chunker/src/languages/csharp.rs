//! Rules for C#.

use super::prelude::*;

pub static CSHARP: Syntax = Syntax {
    language: || tree_sitter_c_sharp::LANGUAGE.into(),
    facts: include_str!("../../rules/csharp.rules"),
    rules: &[&[
        ("comment documentation_comment", Comment),
        ("string_literal verbatim_string_literal raw_string_literal", Skip),
        ("attribute", Refer(Use::Call, To(Field::Name))),
        ("namespace_declaration", Hook(namespace)),
        ("class_declaration record_declaration", Define(Kind::Class)),
        ("struct_declaration", Define(Kind::Struct)),
        ("interface_declaration", Define(Kind::Interface)),
        ("enum_declaration", Define(Kind::Enum)),
        ("delegate_declaration", Define(Kind::Type)),
        ("constructor_declaration destructor_declaration", Define(Kind::Method)),
        ("method_declaration", Hook(|walk, place| typed(walk, Kind::Method, place.node, Field::Returns))),
        (
            "local_function_statement",
            Hook(|walk, place| typed(walk, Kind::Function, place.node, Field::Type)),
        ),
        (
            "property_declaration event_declaration",
            Hook(|walk, place| typed(walk, Kind::Field, place.node, Field::Type)),
        ),
        (
            "operator_declaration conversion_operator_declaration",
            Hook(|walk, place| unnamed(walk, "operator", place)),
        ),
        ("indexer_declaration", Hook(|walk, place| unnamed(walk, "this[]", place))),
        ("enum_member_declaration", Define(Kind::Field)),
        ("field_declaration event_field_declaration", Hook(fields)),
        ("base_list", ReferEach(Use::Inherit)),
        ("invocation_expression", Refer(Use::Call, To(Field::Function))),
        ("object_creation_expression", Refer(Use::Call, To(Field::Type))),
        ("parameter variable_declaration catch_declaration", Refer(Use::Type, To(Field::Type))),
        ("cast_expression typeof_expression declaration_pattern", Refer(Use::Type, To(Field::Type))),
        ("type_argument_list", ReferEach(Use::Type)),
        ("using_directive", Hook(using)),
    ]],
    names: &[&[
        ("identifier", Here),
        ("member_access_expression member_binding_expression qualified_name", To(Field::Name)),
        ("nullable_type array_type primary_constructor_base_type generic_name", First),
        ("conditional_access_expression", Last),
    ]],
};

fn namespace(walk: &mut Walk, place: Place) -> Option<()> {
    walk.define(Kind::Namespace, place.node, walk.field(place.node, Field::Name)?).map(drop)
}

fn typed(walk: &mut Walk, kind: Kind, node: Node, type_field: Field) -> Option<()> {
    walk.refer_at(Use::Type, node, To(type_field));
    walk.define_at(kind, node, To(Field::Name)).map(drop)
}

fn unnamed(walk: &mut Walk, name: &'static str, place: Place) -> Option<()> {
    let parameters = walk.field(place.node, Field::Parameters)?;
    walk.define_as("", name, Kind::Method, place.node, parameters).map(drop)
}

fn fields(walk: &mut Walk, place: Place) -> Option<()> {
    let is_constant = children(place.node).any(|modifier| walk.text(modifier) == "const");
    let declarators = children(child_of_kind(place.node, "variable_declaration")?);
    for declarator in declarators.filter(|child| child.kind() == "variable_declarator") {
        let name = walk.field(declarator, Field::Name)?;
        walk.define(if is_constant { Kind::Constant } else { Kind::Field }, place.node, name);
    }
    Some(())
}

fn using(walk: &mut Walk, place: Place) -> Option<()> {
    walk.import(walk.text(walk.table.step(place.node, Last)?), [], place.node);
    Some(())
}
