//! Rules for Scala.

use super::prelude::*;

pub static SCALA: Syntax = Syntax {
    language: || tree_sitter_scala::LANGUAGE.into(),
    facts: include_str!("../../rules/scala.rules"),
    rules: &[&[
        ("comment block_comment", Comment),
        ("string", Skip),
        ("annotation", Decorator(To(Field::Name))),
        ("class_definition object_definition", Define(Kind::Class)),
        ("package_object", Define(Kind::Namespace)),
        ("trait_definition", Define(Kind::Trait)),
        ("enum_definition", Define(Kind::Enum)),
        ("given_definition", Define(Kind::Impl)),
        ("function_definition function_declaration", Define(Kind::Function)),
        ("type_definition", Define(Kind::Type)),
        ("val_definition var_definition val_declaration var_declaration", Hook(value)),
        ("simple_enum_case full_enum_case", Define(Kind::Field)),
        ("block indented_block case_block", Local),
        ("extends_clause", ReferEach(Use::Inherit)),
        ("call_expression", Refer(Use::Call, To(Field::Function))),
        ("instance_expression", Refer(Use::Call, First)),
        ("type_identifier", Refer(Use::Type, Here)),
        ("import_declaration", Hook(import)),
    ]],
    names: &[&[
        ("identifier type_identifier", Here),
        ("field_expression", To(Field::Member)),
        ("generic_function generic_type arrow_renamed_identifier as_renamed_identifier", First),
        ("stable_type_identifier", Last),
    ]],
};

fn value(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Pattern).or_else(|| walk.field(place.node, Field::Name))?;
    let is_constant = walk.owner().is_none() && place.node.kind() == "val_definition";
    let kind = if is_constant { Kind::Constant } else { Kind::Variable };
    walk.define(kind, place.node, walk.table.name_in(name)?).map(drop)
}

/// One declaration can list several paths, each of which may end in selectors or a wildcard.
fn import(walk: &mut Walk, place: Place) -> Option<()> {
    let parts: Vec<_> = place.node.children(&mut place.node.walk()).skip(1).collect();
    for path in parts.split(|part| part.kind() == ",") {
        let (&first, &last) = (path.first()?, path.last()?);
        let end = if last.kind() == "identifier" { last.end_byte() } else { last.start_byte() };
        let taken = if last.kind() == "namespace_selectors" { children(last).collect() } else { vec![last] };
        let names: Vec<_> = taken
            .into_iter()
            .filter_map(|name| walk.table.name_in(name))
            .map(|name| walk.text(name))
            .collect();
        walk.import(walk.lines.slice(first.start_byte()..end).trim_end_matches('.'), names, first);
    }
    Some(())
}
