//! Makes facts for a file that has only an outline. Its uses can then be matched by name alone.

use inquest_contract::chunking::Outline;
use inquest_contract::mapping::{Facts, Symbol, Term, Word};
use rustc_hash::FxHashMap;

/// The mark of a file whose facts were made here.
pub const BY_NAME: &str = "by-name";
const LONGEST_NAME: usize = 200;
const DEEPEST_DEFINITION: usize = 32;

pub fn from_outline(outline: &Outline) -> Facts {
    let mut words = vec![String::new()];
    let mut places = FxHashMap::<String, Word>::default();
    let mut word = |text: &str| {
        *places.entry(text.to_owned()).or_insert_with(|| {
            words.push(text[..text.floor_char_boundary(LONGEST_NAME)].to_owned());
            words.len() as Word - 1
        })
    };
    let file = Symbol {
        name: 0,
        kind: word("file"),
        parent: 0,
        line: 1,
        end_line: outline.chunks.last().map_or(1, |chunk| chunk.end_line),
        visible_from: 0,
        values: Vec::new(),
        bases: Vec::new(),
        marks: Vec::new(),
    };
    let mut symbols = vec![Symbol { marks: vec![word(BY_NAME)], ..file.clone() }];
    let mut by_qualified_name = FxHashMap::<&str, u32>::default();
    for definition in outline.definitions.iter().filter(|definition| definition.kind != "section") {
        let owner = definition.qualified_name.rsplit_once('.').map(|(owner, _)| owner);
        let owner = owner.filter(|owner| owner.split('.').count() < DEEPEST_DEFINITION);
        let parent = owner.map_or(0, |owner| {
            // The type of a method that is written outside it.
            *by_qualified_name.entry(owner).or_insert_with(|| {
                symbols.push(Symbol {
                    name: word(owner),
                    kind: word("extension"),
                    end_line: 0,
                    ..file.clone()
                });
                symbols.len() as u32 - 1
            })
        });
        by_qualified_name.insert(&definition.qualified_name, symbols.len() as u32);
        let (line, end_line) = (definition.line, definition.end_line);
        let (name, kind) = (word(&definition.name), word(&definition.kind));
        symbols.push(Symbol { name, kind, parent, line, end_line, ..file.clone() });
    }

    let mut by_line: Vec<u32> = (1..symbols.len() as u32).collect();
    by_line.sort_by_key(|&id| symbols[id as usize].line);
    let scope_at = |line: u32| {
        let started = by_line.partition_point(|&id| symbols[id as usize].line <= line);
        let mut scope = started.checked_sub(1).map_or(0, |last| by_line[last]);
        while scope != 0 && symbols[scope as usize].end_line < line {
            scope = symbols[scope as usize].parent;
        }
        scope
    };
    let terms = outline.references.iter().map(|reference| Term {
        form: word("member"),
        name: word(&reference.name),
        role: word(&reference.kind),
        line: reference.line,
        scope: scope_at(reference.line),
        subject: None,
        arguments: Vec::new(),
    });
    let terms = terms.collect();
    Facts { words, symbols, terms, labels: Vec::new() }
}
