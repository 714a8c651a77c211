//! Rules for C and C++.

use inquest_contract::chunking::SourceFile;

use super::prelude::*;
use crate::leads::LeadKind;
use crate::lines::clip;

pub static C: Syntax = Syntax {
    language: || tree_sitter_c::LANGUAGE.into(),
    facts: include_str!("../../rules/c.rules"),
    rules: &[RULES],
    names: &[NAMES],
};

pub static CPP: Syntax = Syntax {
    language: || tree_sitter_cpp::LANGUAGE.into(),
    facts: include_str!("../../rules/c.rules"),
    rules: &[RULES, CPP_RULES],
    names: &[NAMES, CPP_NAMES],
};

const RULES: ByKind<Rule> = &[
    ("comment", Comment),
    ("string_literal", Skip),
    ("function_definition", Hook(function)),
    ("declaration field_declaration", Hook(declaration)),
    ("type_definition", Hook(typedef)),
    ("struct_specifier union_specifier", Hook(|walk, place| record(walk, Kind::Struct, place))),
    ("enum_specifier", Hook(|walk, place| record(walk, Kind::Enum, place))),
    ("enumerator", Define(Kind::Constant)),
    ("preproc_def", Hook(object_macro)),
    ("preproc_function_def", Define(Kind::Macro)),
    ("call_expression", Refer(Use::Call, To(Field::Function))),
    ("type_identifier", Refer(Use::Type, Here)),
    ("preproc_include", Hook(include)),
];

const CPP_RULES: ByKind<Rule> = &[
    ("raw_string_literal", Skip),
    ("class_specifier", Hook(|walk, place| record(walk, Kind::Class, place))),
    ("namespace_definition", Hook(namespace)),
    ("alias_declaration concept_definition", Define(Kind::Type)),
    ("template_declaration", Hook(template)),
    ("lambda_expression friend_declaration", Local),
    ("base_class_clause", ReferEach(Use::Inherit)),
    ("new_expression", Refer(Use::Call, To(Field::Type))),
];

const NAMES: ByKind<Step> =
    &[("identifier type_identifier field_identifier", Here), ("field_expression", To(Field::Member))];

const CPP_NAMES: ByKind<Step> = &[
    ("namespace_identifier destructor_name operator_name", Here),
    ("qualified_identifier template_function template_method template_type", To(Field::Name)),
];

const MAX_DECLARATOR_DEPTH: usize = 16;

/// A `.h` file does not say which of the two languages it is in.
pub fn is_cpp_header(file: &SourceFile) -> bool {
    let is_cpp = |line: &str| {
        let starts =
            ["template <", "template<", "public:", "private:", "protected:", "using namespace ", "std::"];
        let declares = ["namespace ", "class ", "enum class "].iter().any(|start| line.starts_with(start));
        starts.iter().any(|start| line.starts_with(start))
            || declares && (line.ends_with(['{', ';']) || line.split(' ').count() == 2)
            || line.ends_with(';') && line.contains("std::")
    };
    file.path.ends_with(['h', 'H']) && file.text.lines().map(str::trim).any(is_cpp)
}

/// What a declarator declares, from under its pointers, brackets and parameters.
struct Declared<'t> {
    name: Node<'t>,
    /// The `A.B` of `A::B<T>::name`.
    scope: String,
    /// Present for a function, but not for a pointer to one.
    parameters: Option<Node<'t>>,
}

fn declared<'t>(walk: &Walk, mut node: Node<'t>) -> Option<Declared<'t>> {
    let (mut scope, mut parameters) = (Vec::new(), None);
    for _ in 0..MAX_DECLARATOR_DEPTH {
        match node.kind() {
            "function_declarator" => parameters = walk.field(node, Field::Parameters),
            "pointer_declarator" | "array_declarator" => parameters = None,
            "init_declarator" => {}
            "parenthesized_declarator" | "reference_declarator" | "attributed_declarator" => {
                node = node.named_child(0)?;
                continue;
            }
            "qualified_identifier" => {
                // After an unknown macro, the parser takes a return type for a scope and supplies the `::`.
                let is_written =
                    |part: &Node| walk.lines.slice(part.end_byte()..node.end_byte()).starts_with("::");
                let part = walk
                    .field(node, Field::Scope)
                    .filter(is_written)
                    .and_then(|part| walk.table.name_in(part));
                scope.extend(part.map(|part| walk.text(part)));
                node = walk.field(node, Field::Name)?;
                continue;
            }
            "operator_cast" => {
                return Some(Declared { name: node, scope: scope.join("."), parameters: Some(node) });
            }
            _ => {
                return Some(Declared {
                    name: walk.table.name_in(node)?,
                    scope: scope.join("."),
                    parameters,
                });
            }
        }
        node = walk.field(node, Field::Declarator)?;
    }
    None
}

fn function(walk: &mut Walk, place: Place) -> Option<()> {
    let node = place.node;
    let Declared { name, scope, parameters } = declared(walk, walk.field(node, Field::Declarator)?)?;
    let Some(parameters) = parameters else {
        // An unknown macro makes `class EXPORT Cart { … }` and `MACRO namespace shop { … }` read as functions.
        let head = walk.lines.slice(node.start_byte()..name.end_byte());
        let kind = head.split_whitespace().find_map(|word| match word {
            "class" => Some(Kind::Class),
            "struct" => Some(Kind::Struct),
            "namespace" => Some(Kind::Namespace),
            _ => None,
        });
        return walk.define(kind?, node, name).map(drop);
    };
    match walk.text(name) {
        "if" | "for" | "while" | "switch" | "catch" => {}
        "TEST" | "TEST_F" | "TEST_P" if parameters.named_child_count() == 2 => {
            let (suite, case) = (parameters.named_child(0)?, parameters.named_child(1)?);
            walk.claim(suite);
            walk.define_in(walk.text(suite), Kind::Test, node, case);
        }
        _ if scope.is_empty() => _ = walk.define(Kind::Function, node, name),
        _ => _ = walk.define_in(&scope, Kind::Method, node, name),
    }
    walk.enter_local(node);
    Some(())
}

fn declaration(walk: &mut Walk, place: Place) -> Option<()> {
    if walk.is_local() {
        return None;
    }
    for declarator in walk.table.fields(place.node, Field::Declarator) {
        let Some(Declared { name, scope, parameters }) = declared(walk, declarator) else { continue };
        if parameters.is_some() {
            return walk.define_in(&scope, Kind::Function, place.node, name).map(drop);
        }
        // What looks like a variable in a declaration with an error is most often an attribute's macro.
        if place.node.has_error() && declarator.kind() != "init_declarator" {
            continue;
        }
        let mut head =
            clip(walk.lines.slice(place.node.start_byte()..name.start_byte()), 40).split_whitespace();
        let is_constant = walk.owner().is_none_or(|owner| !owner.has_members())
            && head.any(|word| matches!(word, "const" | "constexpr"));
        walk.define_in(&scope, if is_constant { Kind::Constant } else { Kind::Variable }, place.node, name);
    }
    Some(())
}

fn typedef(walk: &mut Walk, place: Place) -> Option<()> {
    let name = declared(walk, walk.field(place.node, Field::Declarator)?)?.name;
    let target = walk.field(place.node, Field::Type)?;
    if walk.field(target, Field::Body).is_none() {
        return walk.define(Kind::Type, place.node, name).map(drop);
    }
    // The tag of `typedef struct tag { … } name` is a second name for the same lines.
    if let Some(tag) = walk.field(target, Field::Name)
        && walk.claim(tag)
        && walk.text(tag) != walk.text(name)
    {
        walk.define_alias(Kind::Type, place.node, tag);
    }
    let kind = if target.kind() == "enum_specifier" { Kind::Enum } else { Kind::Struct };
    walk.define(kind, place.node, name).map(drop)
}

fn record(walk: &mut Walk, kind: Kind, place: Place) -> Option<()> {
    walk.field(place.node, Field::Body)?;
    let is_named_by_typedef = place.parent()?.node.kind() == "type_definition";
    (!is_named_by_typedef).then(|| _ = walk.define_at(kind, place.node, To(Field::Name)))
}

fn namespace(walk: &mut Walk, place: Place) -> Option<()> {
    let path = walk.field(place.node, Field::Name)?;
    let (outer, name) = walk.text(path).rsplit_once("::").unwrap_or(("", walk.text(path)));
    walk.define_as(&outer.replace("::", "."), name, Kind::Namespace, place.node, path).map(drop)
}

/// A macro with no value is an include guard or a switch.
fn object_macro(walk: &mut Walk, place: Place) -> Option<()> {
    walk.field(place.node, Field::Value)?;
    walk.define_at(Kind::Macro, place.node, To(Field::Name)).map(drop)
}

/// `template <…>` belongs to the declaration below it, as an attribute would.
fn template(walk: &mut Walk, place: Place) -> Option<()> {
    let head = place.node.start_byte()..walk.table.step(place.node, Last)?.start_byte();
    walk.found.leads.add(LeadKind::Attribute, head, walk.lines);
    Some(())
}

fn include(walk: &mut Walk, place: Place) -> Option<()> {
    walk.import(walk.unquoted(walk.field(place.node, Field::Path)?), [], place.node);
    Some(())
}
