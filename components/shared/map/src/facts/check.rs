//! Checks facts, which may come from a plugin, so that the rest of the map can trust their references.

use inquest_contract::mapping::Facts;

const LONGEST_WORD: usize = 300;
const DEEPEST_SCOPE: u16 = 1000;

/// Says which rule of the contract the facts break, if any.
pub fn check(facts: &Facts) -> Result<(), String> {
    let is_word = |word: &u32| (*word as usize) < facts.words.len();
    let is_term = |term: &u32| (*term as usize) < facts.terms.len();
    let is_symbol = |symbol: u32| (symbol as usize) < facts.symbols.len();
    if facts.words.first().is_none_or(|first| !first.is_empty()) || facts.symbols.is_empty() {
        return Err("its facts do not start with the empty word and the file's own symbol".to_owned());
    }
    if facts.words.iter().any(|word| word.len() > LONGEST_WORD) {
        return Err(format!("a word of its facts is longer than {LONGEST_WORD} bytes"));
    }
    let mut depths: Vec<u16> = Vec::with_capacity(facts.symbols.len());
    for (id, symbol) in facts.symbols.iter().enumerate() {
        let depth = if id == 0 { Some(0) } else { depths.get(symbol.parent as usize).map(|depth| depth + 1) };
        let depth = depth.filter(|&depth| depth <= DEEPEST_SCOPE && is_symbol(symbol.parent));
        depths.push(
            depth.ok_or_else(|| format!("symbol {id} comes before its parent, or is nested too deeply"))?,
        );
        if ![symbol.name, symbol.kind].iter().chain(&symbol.marks).all(is_word)
            || !symbol.values.iter().chain(&symbol.bases).all(is_term)
        {
            return Err(format!("symbol {id} names a word or a term that does not exist"));
        }
    }
    for (id, term) in (0..).zip(&facts.terms) {
        if ![term.form, term.name, term.role].iter().all(is_word) || !is_symbol(term.scope) {
            return Err(format!("term {id} names a word or a symbol that does not exist"));
        }
        if term.subject.iter().chain(&term.arguments).any(|&part| part >= id) {
            return Err(format!("term {id} comes before one of its parts"));
        }
    }
    for (id, label) in facts.labels.iter().enumerate() {
        let words = [label.kind, label.text, label.role];
        if !words.iter().all(is_word) || !is_symbol(label.scope) || !label.terms.iter().all(is_term) {
            return Err(format!("label {id} names a word, a symbol or a term that does not exist"));
        }
    }
    Ok(())
}
