//! Rules for PHP.

use super::prelude::*;

pub static PHP: Syntax = Syntax {
    language: || tree_sitter_php::LANGUAGE_PHP.into(),
    facts: include_str!("../../rules/php.rules"),
    rules: &[&[
        ("comment", Comment),
        ("string nowdoc variable_name", Skip),
        ("attribute", Refer(Use::Call, First)),
        ("namespace_definition", Hook(namespace)),
        ("class_declaration", Define(Kind::Class)),
        ("interface_declaration", Define(Kind::Interface)),
        ("trait_declaration", Define(Kind::Trait)),
        ("enum_declaration", Define(Kind::Enum)),
        ("function_definition", Define(Kind::Function)),
        ("method_declaration", Define(Kind::Method)),
        ("const_element", DefineAt(Kind::Constant, First)),
        ("property_element", Hook(property)),
        ("enum_case", Define(Kind::Field)),
        ("base_clause class_interface_clause use_declaration", ReferEach(Use::Inherit)),
        ("function_call_expression", Refer(Use::Call, To(Field::Function))),
        ("member_call_expression nullsafe_member_call_expression", Refer(Use::Call, To(Field::Name))),
        ("scoped_call_expression", Hook(static_call)),
        ("object_creation_expression", Refer(Use::Call, First)),
        ("named_type class_constant_access_expression", Refer(Use::Type, First)),
        ("namespace_use_declaration", Hook(use_declaration)),
        (
            "include_expression include_once_expression require_expression require_once_expression",
            Hook(include),
        ),
    ]],
    names: &[&[("name", Here), ("qualified_name relative_name", Last)]],
};

/// `namespace Shop;` holds for the whole file, so it tells no two names in it apart.
fn namespace(walk: &mut Walk, place: Place) -> Option<()> {
    walk.field(place.node, Field::Body)?;
    walk.define_at(Kind::Namespace, place.node, To(Field::Name)).map(drop)
}

fn property(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Name)?.named_child(0)?;
    walk.define(Kind::Field, place.parent()?.node, name).map(drop)
}

fn static_call(walk: &mut Walk, place: Place) -> Option<()> {
    walk.refer_at(Use::Type, place.node, To(Field::Scope));
    walk.refer_at(Use::Call, place.node, To(Field::Name)).map(drop)
}

fn use_declaration(walk: &mut Walk, place: Place) -> Option<()> {
    let group = walk.field(place.node, Field::Body);
    let prefix = child_of_kind(place.node, "namespace_name").map(|prefix| walk.text(prefix));
    for clause in children(group.unwrap_or(place.node)).filter(|child| child.kind() == "namespace_use_clause")
    {
        let path = clause.named_child(0)?;
        let module = prefix.into_iter().chain([walk.text(path)]).collect::<Vec<_>>().join("\\");
        walk.import(&module, walk.table.name_in(path).map(|name| walk.text(name)), clause);
    }
    Some(())
}

/// Of `__DIR__ . '/tax.php'` and the like, the string at the end is what can be known.
fn include(walk: &mut Walk, place: Place) -> Option<()> {
    let mut parts = std::iter::successors(Some(place.node), |&node| walk.table.step(node, Last)).take(4);
    let path = walk.unquoted(parts.find(|part| matches!(part.kind(), "string" | "encapsed_string"))?);
    let here = if path.starts_with('/') && walk.text(place.node).contains("__DIR__") { "." } else { "" };
    walk.import(&format!("{here}{path}"), [], place.node);
    Some(())
}
