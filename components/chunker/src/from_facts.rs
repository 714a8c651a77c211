//! Takes the definitions, references and imports of an outline from a file's facts.

use inquest_contract::chunking::Dependency;
use inquest_contract::mapping::Facts;

use crate::findings::{Findings, Use};
use crate::item::{Item, Kind};
use crate::lines::clip;

const MAX_QUALIFIER_BYTES: usize = 300;
const MAX_NESTING: usize = 24;

/// What a symbol's children are inside.
#[derive(Clone, Copy, Default)]
struct Place {
    item: Option<usize>,
    /// The type of an extension, which is no item itself.
    qualifier: u32,
    nesting: usize,
    is_local: bool,
}

pub fn fill<'a>(found: &mut Findings<'a>, facts: &'a Facts) {
    let word = |word: u32| facts.words[word as usize].as_str();
    let mut places = vec![Place::default()];
    for symbol in &facts.symbols[1..] {
        let around = places[symbol.parent as usize];
        let value = symbol.values.first().map(|&value| &facts.terms[value as usize]);
        let kind = kind_of(word(symbol.kind)).filter(|kind| !(kind.is_value() && around.is_local));
        let Some(mut kind) = kind.filter(|_| symbol.name != 0 && around.nesting < MAX_NESTING) else {
            if let Some(module) = value.filter(|value| word(value.form) == "module") {
                let module = word(module.name).to_owned();
                found.imports.push(Dependency { module, names: Vec::new(), line: symbol.line });
            }
            let is_extension = word(symbol.kind) == "extension";
            let qualifier = value.filter(|_| is_extension).map_or(around.qualifier, |extended| extended.name);
            places.push(Place { qualifier, is_local: around.is_local || !is_extension, ..around });
            continue;
        };
        let owner = around.item.map(|owner| &found.items[owner]);
        if kind == Kind::Function && (around.qualifier != 0 || owner.is_some_and(|it| it.kind.has_members()))
        {
            kind = Kind::Method;
        }
        let outer = owner.map_or("", |owner| clip(&owner.qualified_name, MAX_QUALIFIER_BYTES));
        let mut parts = vec![outer, word(around.qualifier), word(symbol.name)];
        parts.retain(|part| !part.is_empty());
        let rows = symbol.line as usize - 1..symbol.end_line as usize;
        let item = Item {
            name: word(symbol.name),
            qualified_name: parts.join("."),
            kind,
            name_row: rows.start,
            rows,
            docstring: None,
            defines_name: true,
            members: Vec::new(),
        };
        let index = found.items.len();
        around.item.map_or(&mut found.outermost, |owner| &mut found.items[owner].members).push(index);
        found.items.push(item);
        let is_local = kind.is_callable() || kind == Kind::Test;
        places.push(Place { item: Some(index), qualifier: 0, nesting: around.nesting + 1, is_local });
    }
    for term in facts.terms.iter().filter(|term| term.name != 0 && term.line != 0) {
        let how = match word(term.role) {
            "call" => Use::Call,
            "inherit" => Use::Inherit,
            "type" => Use::Type,
            _ => continue,
        };
        found.uses.push((term.line as usize - 1, how, word(term.name)));
    }
}

fn kind_of(word: &str) -> Option<Kind> {
    Some(match word {
        "function" | "constructor" => Kind::Function,
        "class" | "object" => Kind::Class,
        "struct" | "resource" => Kind::Struct,
        "enum" => Kind::Enum,
        "interface" => Kind::Interface,
        "type" => Kind::Type,
        "macro" => Kind::Macro,
        "namespace" => Kind::Namespace,
        "test" => Kind::Test,
        "constant" => Kind::Constant,
        "variable" => Kind::Variable,
        "field" | "variant" => Kind::Field,
        _ => return None,
    })
}
