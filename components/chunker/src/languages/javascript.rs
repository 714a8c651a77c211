//! Rules for JavaScript, TypeScript and their JSX dialects.

use super::prelude::*;

pub static JAVASCRIPT: Syntax = Syntax {
    language: || tree_sitter_javascript::LANGUAGE.into(),
    facts: include_str!("../../rules/javascript.rules"),
    rules: &[RULES, JSX_RULES, UNTYPED_RULES],
    names: &[NAMES],
};

pub static TYPESCRIPT: Syntax = Syntax {
    language: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    facts: include_str!("../../rules/javascript.rules"),
    rules: &[RULES, TYPED_RULES],
    names: &[NAMES, TYPED_NAMES],
};

pub static TSX: Syntax = Syntax {
    language: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    facts: include_str!("../../rules/javascript.rules"),
    rules: &[RULES, JSX_RULES, TYPED_RULES],
    names: &[NAMES, TYPED_NAMES],
};

const RULES: ByKind<Rule> = &[
    ("comment", Comment),
    ("string regex", Skip),
    ("decorator", Decorator(First)),
    ("function_declaration generator_function_declaration", Define(Kind::Function)),
    ("class_declaration", Define(Kind::Class)),
    ("method_definition", Hook(|walk, place| method(walk, place.node, walk.field(place.node, Field::Name)?))),
    ("function_expression generator_function arrow_function", Hook(function_expression)),
    ("class", Hook(class_expression)),
    ("class_static_block for_statement", Local),
    ("variable_declarator", Hook(declarator)),
    ("assignment_expression", Hook(assignment)),
    ("pair", Hook(pair)),
    ("call_expression", Hook(call)),
    ("new_expression", Refer(Use::Call, To(Field::Constructor))),
    ("import_statement", Hook(import)),
    ("export_statement", Hook(export)),
];

const JSX_RULES: ByKind<Rule> = &[("jsx_opening_element jsx_self_closing_element", Hook(element))];

const UNTYPED_RULES: ByKind<Rule> = &[
    ("class_heritage", ReferEach(Use::Inherit)),
    ("field_definition", Hook(|walk, place| class_field(walk, place.node, Field::Property))),
];

const TYPED_RULES: ByKind<Rule> = &[
    ("abstract_class_declaration", Define(Kind::Class)),
    ("interface_declaration", Define(Kind::Interface)),
    ("enum_declaration", Define(Kind::Enum)),
    ("type_alias_declaration", Define(Kind::Type)),
    ("internal_module module", Define(Kind::Namespace)),
    ("function_signature", Define(Kind::Function)),
    ("method_signature abstract_method_signature", Hook(|walk, place| signature(walk, Kind::Method, place))),
    ("property_signature", Hook(|walk, place| signature(walk, Kind::Field, place))),
    ("enum_body", Hook(enum_members)),
    ("public_field_definition", Hook(|walk, place| class_field(walk, place.node, Field::Name))),
    ("extends_clause extends_type_clause implements_clause", ReferEach(Use::Inherit)),
    ("type_identifier", Refer(Use::Type, Here)),
];

const NAMES: ByKind<Step> = &[
    ("identifier property_identifier private_property_identifier", Here),
    ("member_expression", To(Field::Property)),
];

const TYPED_NAMES: ByKind<Step> = &[
    ("type_identifier", Here),
    ("generic_type nested_type_identifier", To(Field::Name)),
    ("non_null_expression instantiation_expression", First),
    // The grammar reads `await f<T>()` as a call of `await f`.
    ("await_expression", First),
];

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

fn is_multiline(node: Node) -> bool {
    node.end_position().row > node.start_position().row
}

/// The expression inside any parentheses and type assertions.
fn unwrapped(node: Node) -> Node {
    let inner = |node: &Node<'_>| {
        matches!(node.kind(), "parenthesized_expression" | "as_expression" | "satisfies_expression")
    };
    std::iter::successors(Some(node), |node| if inner(node) { node.named_child(0) } else { None })
        .take(4)
        .last()
        .unwrap_or(node)
}

/// The kind of what a name is bound to, if that is a function or a class. It is then claimed for that name.
fn claim_code(walk: &mut Walk, value: Node) -> Option<Kind> {
    let value = unwrapped(value);
    let kind =
        if is_function(value) { Kind::Function } else { (value.kind() == "class").then_some(Kind::Class)? };
    walk.claim(value);
    Some(kind)
}

/// The function in `const save = useCallback(() => …)` or `debounce(() => …)` goes by the constant's name.
fn claim_hook(walk: &mut Walk, value: Node) -> Option<Kind> {
    let wrapper = walk.text(walk.table.name_in(walk.field(value, Field::Function)?)?);
    let wrapped = walk.field(value, Field::Arguments)?.named_child(0)?;
    let gives_function =
        matches!(wrapper, "useCallback" | "useEffectEvent" | "debounce" | "throttle" | "memoize" | "once");
    gives_function.then(|| claim_code(walk, wrapped))?
}

/// A function that a wrapper has claimed is the module's own top level, not a local scope.
fn function_expression(walk: &mut Walk, place: Place) -> Option<()> {
    if walk.claim(place.node) {
        walk.define_at(Kind::Function, place.node, To(Field::Name));
        walk.enter_local(place.node);
    }
    Some(())
}

fn class_expression(walk: &mut Walk, place: Place) -> Option<()> {
    walk.claim(place.node).then(|| _ = walk.define_at(Kind::Class, place.node, To(Field::Name)))
}

/// The methods of an exported object with no name are the module's functions.
fn method(walk: &mut Walk, node: Node, name: Node) -> Option<()> {
    let kind = if walk.owner().is_some() { Kind::Method } else { Kind::Function };
    walk.define(kind, node, name).map(drop)
}

fn pair(walk: &mut Walk, place: Place) -> Option<()> {
    if walk.is_local() && !is_multiline(place.node) {
        return None;
    }
    let value = walk.field(place.node, Field::Value).filter(|&value| is_function(value))?;
    walk.claim(value);
    method(walk, place.node, walk.field(place.node, Field::Key)?)
}

fn class_field(walk: &mut Walk, node: Node, name: Field) -> Option<()> {
    let kind = walk.field(node, Field::Value).and_then(|value| claim_code(walk, value));
    walk.define(kind.unwrap_or(Kind::Field), node, walk.field(node, name)?).map(drop)
}

/// The members of a type that is written inside a signature or another member are not definitions.
fn signature(walk: &mut Walk, kind: Kind, place: Place) -> Option<()> {
    if walk.owner()?.has_members() && !walk.is_local() {
        walk.define_at(kind, place.node, To(Field::Name));
        walk.enter_local(place.node);
    }
    Some(())
}

fn enum_members(walk: &mut Walk, place: Place) -> Option<()> {
    for member in children(place.node).filter(|member| !member.is_extra()) {
        walk.define(Kind::Field, member, walk.field(member, Field::Name).unwrap_or(member));
    }
    Some(())
}

fn declarator(walk: &mut Walk, place: Place) -> Option<()> {
    let value = walk.field(place.node, Field::Value);
    let code = value.and_then(|value| claim_code(walk, value).or_else(|| claim_hook(walk, value)));
    if code.is_none()
        && (walk.is_local() || value.is_some_and(|value| walk.text(value).starts_with("require(")))
    {
        return None;
    }
    let name = walk.table.name_in(walk.field(place.node, Field::Name)?)?;
    if let Some(kind) = code {
        return walk.define(kind, place.node, name).map(drop);
    }
    let is_constant = walk.text(place.parent()?.node).starts_with("const");
    walk.define(if is_constant { Kind::Constant } else { Kind::Variable }, place.node, name)?;
    walk.enter_last(place.node);
    Some(())
}

/// `exports.f = …`, `Cart.prototype.total = …`, `module.exports = …` and the like.
fn assignment(walk: &mut Walk, place: Place) -> Option<()> {
    let node = place.node;
    if walk.is_local() && !is_multiline(node) {
        return None;
    }
    let (left, value) = (walk.field(node, Field::Left)?, walk.field(node, Field::Right)?);
    if walk.text(left) == "module.exports" {
        return default_export(walk, node, value);
    }
    let name = walk.table.name_in(left)?;
    let object = walk.field(left, Field::Object).map_or("", |object| walk.text(object));
    let is_export = matches!(object, "exports" | "module.exports");
    let owner = match object.strip_suffix(".prototype") {
        Some(class) => class,
        None if is_export || walk.is_local() || object == "this" || object.contains(['(', '[', '\n']) => "",
        None => object,
    };
    match claim_code(walk, value) {
        Some(Kind::Function) if !owner.is_empty() => _ = walk.define_in(owner, Kind::Method, node, name)?,
        Some(kind) => _ = walk.define_in(owner, kind, node, name)?,
        None if walk.text(name) == "prototype" && value.kind() == "object" => {
            walk.define_as("", object, Kind::Class, node, name)?.defines_name = false;
        }
        None if is_export
            && !matches!(value.kind(), "identifier" | "assignment_expression" | "unary_expression") =>
        {
            walk.define(Kind::Constant, node, name)?;
            walk.enter_last(node);
        }
        None => {}
    }
    Some(())
}

/// An exported function or class with no name is called `default`.
fn default_export(walk: &mut Walk, node: Node, value: Node) -> Option<()> {
    let kind = claim_code(walk, value)?;
    match walk.field(unwrapped(value), Field::Name) {
        Some(name) => _ = walk.define(kind, node, name)?,
        None => walk.define_as("", "default", kind, node, node)?.defines_name = false,
    }
    Some(())
}

fn call(walk: &mut Walk, place: Place) -> Option<()> {
    let callee = walk.field(place.node, Field::Function)?;
    let text = walk.text(callee);
    if matches!(text, "require" | "import") {
        return required(walk, place);
    }
    let name = walk.refer(Use::Call, callee);
    let first_word = &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()];
    let is_whole = matches!(text.as_bytes().get(first_word.len()), None | Some(b'.'));
    if is_whole && matches!(first_word, "describe" | "it" | "test" | "suite" | "context" | "specify") {
        return test_block(walk, place.node);
    }
    if !walk.is_local() && matches!(name, None | Some("define" | "call" | "apply")) {
        wrapper(walk, place.node, callee);
    }
    Some(())
}

fn test_block(walk: &mut Walk, call: Node) -> Option<()> {
    let arguments = walk.field(call, Field::Arguments)?;
    let title =
        arguments.named_child(0).filter(|title| matches!(title.kind(), "string" | "template_string"))?;
    children(arguments).find(|&argument| is_function(argument))?;
    walk.define(Kind::Test, call, title).map(drop)
}

/// Claims the functions of an immediately invoked, UMD or AMD wrapper.
fn wrapper(walk: &mut Walk, call: Node, callee: Node) -> Option<()> {
    let invoked = unwrapped(walk.field(callee, Field::Object).unwrap_or(callee));
    // What a wrapper declares when its result is given a name is private to it.
    if walk.owner().is_none() && (is_function(invoked) || walk.text(callee) == "define") {
        let parts = children(walk.field(call, Field::Arguments)?).map(unwrapped).chain([invoked]);
        parts.filter(|&part| is_function(part)).for_each(|function| _ = walk.claim(function));
    }
    Some(())
}

/// `require("m")` or `import("m")`, with the names that are destructured from it.
fn required(walk: &mut Walk, place: Place) -> Option<()> {
    let module =
        walk.field(place.node, Field::Arguments)?.named_child(0).filter(|first| first.kind() == "string")?;
    let mut user = place.parent()?;
    if user.node.kind() == "await_expression" {
        user = user.parent()?;
    }
    let pattern = walk.field(user.node, Field::Name).filter(|pattern| pattern.kind() == "object_pattern");
    let taken = pattern.into_iter().flat_map(children).filter(|name| !name.is_extra());
    let taken =
        taken.map(|name| name.named_child(0).unwrap_or(name)).chain(walk.field(user.node, Field::Property));
    let names: Vec<_> = taken.map(|name| walk.text(name)).collect();
    walk.import(walk.unquoted(module), names, place.node);
    Some(())
}

/// The names in `{ a, b as c }`.
fn specified<'a>(walk: &Walk<'_, 'a>, list: Node) -> Vec<&'a str> {
    children(list)
        .filter_map(|specifier| walk.field(specifier, Field::Name))
        .map(|name| walk.unquoted(name))
        .collect()
}

fn import(walk: &mut Walk, place: Place) -> Option<()> {
    walk.skip_children();
    let clause = place.node.named_child(0)?;
    let source = walk.field(place.node, Field::Source).or_else(|| walk.field(clause, Field::Source))?;
    let mut names = Vec::new();
    for part in children(clause).filter(|_| clause.kind() == "import_clause") {
        match part.kind() {
            "identifier" => names.push(walk.text(part)),
            "named_imports" => names.extend(specified(walk, part)),
            _ => {}
        }
    }
    walk.import(walk.unquoted(source), names, place.node);
    Some(())
}

fn export(walk: &mut Walk, place: Place) -> Option<()> {
    let Some(source) = walk.field(place.node, Field::Source) else {
        return default_export(walk, place.node, walk.field(place.node, Field::Value)?);
    };
    let names = child_of_kind(place.node, "export_clause").map(|list| specified(walk, list));
    walk.import(walk.unquoted(source), names.unwrap_or_default(), place.node);
    Some(())
}

/// `<Cart />` calls a component; `<div>` does not.
fn element(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.table.name_in(walk.field(place.node, Field::Name)?)?;
    walk.text(name).starts_with(char::is_uppercase).then(|| _ = walk.refer(Use::Call, name))
}
