//! Rules for Java.

use super::prelude::*;

pub static JAVA: Syntax = Syntax {
    language: || tree_sitter_java::LANGUAGE.into(),
    facts: include_str!("../../rules/java.rules"),
    rules: &[&[
        ("line_comment block_comment", Comment),
        ("string_literal package_declaration", Skip),
        ("annotation marker_annotation", Decorator(To(Field::Name))),
        ("class_declaration record_declaration", Define(Kind::Class)),
        ("interface_declaration annotation_type_declaration", Define(Kind::Interface)),
        ("enum_declaration", Define(Kind::Enum)),
        ("method_declaration annotation_type_element_declaration", Define(Kind::Method)),
        ("constructor_declaration compact_constructor_declaration", Define(Kind::Method)),
        ("enum_constant", Define(Kind::Field)),
        ("field_declaration constant_declaration", Hook(fields)),
        ("superclass", ReferEach(Use::Inherit)),
        ("super_interfaces extends_interfaces", Hook(interfaces)),
        ("method_invocation", Refer(Use::Call, To(Field::Name))),
        ("method_reference", Refer(Use::Call, Last)),
        ("object_creation_expression", Refer(Use::Call, To(Field::Type))),
        ("type_identifier", Hook(type_use)),
        ("import_declaration", Hook(import)),
    ]],
    names: &[&[
        ("identifier type_identifier", Here),
        ("scoped_identifier scoped_type_identifier", Last),
        ("generic_type", First),
    ]],
};

fn fields(walk: &mut Walk, place: Place) -> Option<()> {
    for declarator in walk.table.fields(place.node, Field::Declarator) {
        let name = walk.field(declarator, Field::Name)?;
        walk.define(Kind::of_value_named(walk.text(name)), place.node, name);
    }
    Some(())
}

fn interfaces(walk: &mut Walk, place: Place) -> Option<()> {
    children(child_of_kind(place.node, "type_list")?).for_each(|name| _ = walk.refer(Use::Inherit, name));
    Some(())
}

/// The grammar takes `var`, and the packages in `java.io.File`, for types.
fn type_use(walk: &mut Walk, place: Place) -> Option<()> {
    (!walk.text(place.node).starts_with(char::is_lowercase)).then(|| _ = walk.refer(Use::Type, place.node))
}

fn import(walk: &mut Walk, place: Place) -> Option<()> {
    let path = place.node.named_child(0)?;
    let name = walk.table.name_in(path).filter(|_| child_of_kind(place.node, "asterisk").is_none());
    walk.import(walk.text(path), name.map(|name| walk.text(name)), place.node);
    Some(())
}
