//! Rules for Rust.

use tree_sitter::Range;

use super::prelude::*;
use crate::leads::LeadKind;

pub static RUST: Syntax = Syntax {
    language: || tree_sitter_rust::LANGUAGE.into(),
    facts: include_str!("../../rules/rust.rules"),
    rules: &[&[
        ("line_comment block_comment", Comment),
        ("string_literal raw_string_literal inner_attribute_item token_tree_pattern lifetime", Skip),
        ("attribute_item", Hook(attribute)),
        ("function_item", Hook(function)),
        ("function_signature_item", Define(Kind::Function)),
        ("struct_item union_item", Define(Kind::Struct)),
        ("enum_item", Define(Kind::Enum)),
        ("trait_item", Hook(trait_item)),
        ("impl_item", Hook(impl_item)),
        ("mod_item", Hook(module)),
        ("type_item associated_type", Define(Kind::Type)),
        ("const_item", Define(Kind::Constant)),
        ("static_item", Define(Kind::Variable)),
        ("field_declaration enum_variant", Define(Kind::Field)),
        ("macro_definition", Define(Kind::Macro)),
        ("macro_invocation", Hook(macro_invocation)),
        ("token_tree", Hook(call_in_macro)),
        ("call_expression", Refer(Use::Call, To(Field::Function))),
        ("struct_expression", Refer(Use::Call, To(Field::Name))),
        ("type_identifier", Hook(|walk, place| type_use(walk, place.node))),
        ("scoped_identifier", Hook(path)),
        ("use_declaration", Hook(use_declaration)),
        ("extern_crate_declaration", Hook(extern_crate)),
    ]],
    names: &[&[
        ("identifier type_identifier field_identifier primitive_type", Here),
        ("scoped_identifier scoped_type_identifier", To(Field::Name)),
        ("field_expression", To(Field::Member)),
        ("generic_function", To(Field::Function)),
        ("generic_type generic_type_with_turbofish reference_type pointer_type", To(Field::Type)),
        ("dynamic_type", To(Field::Trait)),
    ]],
};

const MAX_USE_DEPTH: usize = 16;

/// Attributes of the language itself, which call no macro.
const BUILT_IN: &[&str] = &[
    "allow",
    "cfg",
    "cfg_attr",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "inline",
    "must_use",
    "non_exhaustive",
    "repr",
    "test",
    "track_caller",
    "warn",
];

fn attribute(walk: &mut Walk, place: Place) -> Option<()> {
    walk.lead(LeadKind::Attribute, place.node);
    walk.skip_children();
    let name = walk.table.name_in(place.node.named_child(0)?.named_child(0)?)?;
    if !BUILT_IN.contains(&walk.text(name)) {
        walk.refer(Use::Call, name);
    }
    Some(())
}

/// Whether an item is under `#[test]`, `#[tokio::test]`, `#[cfg(test)]` or the like.
fn is_test(walk: &Walk, node: Node, marks_test: fn(&str) -> bool) -> bool {
    let leads = walk.found.leads.before(node.start_byte(), 0, walk.lines).iter();
    leads.filter_map(|lead| walk.lines.slice(lead.bytes.clone()).strip_prefix("#[")).any(marks_test)
}

fn function(walk: &mut Walk, place: Place) -> Option<()> {
    let is_test = is_test(walk, place.node, |attribute| {
        let name = attribute.split(['(', ']']).next().and_then(|path| path.rsplit(':').next());
        matches!(name, Some("test" | "rstest" | "test_case" | "bench"))
    });
    walk.define_at(if is_test { Kind::Test } else { Kind::Function }, place.node, To(Field::Name));
    walk.enter_local(place.node);
    Some(())
}

fn module(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Name)?;
    if walk.field(place.node, Field::Body).is_none() {
        walk.import(&format!("self::{}", walk.text(name)), [], place.node);
        return Some(());
    }
    let is_test = is_test(walk, place.node, |attribute| {
        attribute.starts_with("cfg(test)") || attribute.starts_with("cfg(all(test,")
    });
    walk.define(if is_test { Kind::Test } else { Kind::Namespace }, place.node, name).map(drop)
}

fn trait_item(walk: &mut Walk, place: Place) -> Option<()> {
    walk.define_at(Kind::Trait, place.node, To(Field::Name));
    children(child_of_kind(place.node, "trait_bounds")?)
        .for_each(|bound| _ = walk.refer(Use::Inherit, bound));
    Some(())
}

fn impl_item(walk: &mut Walk, place: Place) -> Option<()> {
    walk.refer_at(Use::Inherit, place.node, To(Field::Trait));
    let target = walk.field(place.node, Field::Type)?;
    let name = walk.table.name_in(target).unwrap_or(target);
    walk.define_as("", walk.text(name), Kind::Impl, place.node, name)?.defines_name = false;
    Some(())
}

/// The grammar leaves a macro's input as tokens, so input that holds items is parsed again.
fn macro_invocation(walk: &mut Walk, place: Place) -> Option<()> {
    walk.refer_at(Use::Call, place.node, To(Field::Macro));
    if walk.is_local() {
        return None;
    }
    let input = walk.table.step(place.node, Last)?;
    let (open, close) = (input.child(0)?, input.child(input.child_count().checked_sub(1)?)?);
    input.children(&mut input.walk()).find(|token| {
        matches!(
            token.kind(),
            "fn" | "struct" | "enum" | "impl" | "trait" | "mod" | "use" | "static" | "const" | "type"
        )
    })?;
    walk.reparse(Range {
        start_byte: open.end_byte(),
        start_point: open.end_position(),
        end_byte: close.start_byte(),
        end_point: close.start_position(),
    })
}

/// Among a macro's tokens, a name directly before a parenthesis is a call.
fn call_in_macro(walk: &mut Walk, place: Place) -> Option<()> {
    walk.text(place.node).strip_prefix('(')?;
    let before = walk.lines.slice(0..place.node.start_byte());
    let before = before.strip_suffix('!').unwrap_or(before);
    let (rest, name) =
        before.split_at(before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
    if !rest.ends_with('$') && !rest.ends_with("fn ") && !matches!(name, "pub" | "fn") {
        walk.refer_as(Use::Call, name, place.node);
    }
    Some(())
}

fn type_use(walk: &mut Walk, name: Node) -> Option<()> {
    (walk.text(name) != "Self").then(|| _ = walk.refer(Use::Type, name))
}

/// `Cart::new` uses the type `Cart`.
fn path(walk: &mut Walk, place: Place) -> Option<()> {
    let owner = walk.table.name_in(walk.field(place.node, Field::Path)?)?;
    walk.text(owner).starts_with(char::is_uppercase).then(|| type_use(walk, owner))?
}

fn extern_crate(walk: &mut Walk, place: Place) -> Option<()> {
    walk.import(walk.text(walk.field(place.node, Field::Name)?), [], place.node);
    Some(())
}

fn use_declaration(walk: &mut Walk, place: Place) -> Option<()> {
    walk.skip_children();
    use_trees(walk, "", &[walk.field(place.node, Field::Argument)?], 0)
}

/// Reports one import for the plain names among `trees`, and one for each longer path.
fn use_trees(walk: &mut Walk, prefix: &str, trees: &[Node], depth: usize) -> Option<()> {
    let joined = |path: &str| match (prefix, path) {
        ("", only) | (only, "") => only.to_owned(),
        _ => format!("{}::{path}", crate::lines::clip(prefix, 1000)),
    };
    let unaliased =
        |&tree| if Node::kind(&tree) == "use_as_clause" { tree.named_child(0) } else { Some(tree) };
    let trees = trees.iter().filter(|tree| !tree.is_extra()).filter_map(unaliased);
    let (plain, nested): (Vec<_>, Vec<_>) =
        trees.partition(|tree| !prefix.is_empty() && tree.child_count() == 0);
    if let Some(&first) = plain.first() {
        let names: Vec<_> =
            plain.iter().map(|&name| walk.text(name)).filter(|&name| name != "self").collect();
        walk.import(prefix, names, first);
    }
    for tree in nested {
        let path = walk.field(tree, Field::Path).map_or("", |path| walk.text(path));
        match tree.kind() {
            "use_list" | "scoped_use_list" if depth == MAX_USE_DEPTH => {}
            "use_list" | "scoped_use_list" => {
                let list: Vec<_> = children(walk.field(tree, Field::List).unwrap_or(tree)).collect();
                use_trees(walk, &joined(path), &list, depth + 1);
            }
            "scoped_identifier" => {
                walk.import(&joined(path), [walk.text(walk.field(tree, Field::Name)?)], tree)
            }
            _ => walk.import(&joined(walk.text(tree).trim_end_matches(['*', ':'])), [], tree),
        }
    }
    Some(())
}
