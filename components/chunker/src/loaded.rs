//! Keeps each language's parser and rules, which are made once for the life of the instance.

use std::cell::RefCell;

use tree_sitter::Parser;

use crate::facts::Rules;
use crate::grammar::{Syntax, Table};
use crate::walk::Hook;

pub struct Loaded {
    pub syntax: &'static Syntax<Hook>,
    pub parser: Parser,
    pub table: Table<Hook>,
    pub rules: Rules,
}

impl Loaded {
    fn new(syntax: &'static Syntax<Hook>) -> Result<Self, String> {
        let language = (syntax.language)();
        let mut parser = Parser::new();
        parser.set_language(&language).map_err(|error| error.to_string())?;
        let table = Table::new(syntax, &language)?;
        Ok(Self { syntax, parser, table, rules: Rules::parse(syntax.facts, &language)? })
    }
}

thread_local! {
    static LOADED: RefCell<Vec<Loaded>> = const { RefCell::new(Vec::new()) };
}

pub fn with<T>(
    syntax: &'static Syntax<Hook>,
    work: impl FnOnce(&mut Loaded) -> Result<T, String>,
) -> Result<T, String> {
    LOADED.with_borrow_mut(|all| match all.iter_mut().find(|known| std::ptr::eq(known.syntax, syntax)) {
        Some(known) => work(known),
        None => work(all.push_mut(Loaded::new(syntax)?)),
    })
}

#[cfg(test)]
mod tests {
    use inquest_contract::chunking::SourceFile;

    use super::*;
    use crate::languages::packs::Pack;

    /// Grammars that share a file of rules each lack some of its names, but a name that all lack is a mistake.
    #[test]
    fn every_name_in_the_rules_is_in_a_grammar() {
        let families = "bash, c cpp, objc cpp, csharp, dart, elixir, go, haskell, java, javascript typescript tsx, json, \
            kotlin, lua, php, protobuf, python, r, ruby, rust, scala, swift, terraform, toml, yaml, zig";
        let lacked_by = |language: &str| {
            let file = SourceFile { path: "a".into(), language: language.into(), text: "#".into() };
            Loaded::new(Pack::for_language(language).syntax_of(&file).unwrap()).unwrap().rules.unknown_names
        };
        let mut mistakes = Vec::new();
        for family in families.split(", ") {
            let lacked: Vec<_> = family.split(' ').map(lacked_by).collect();
            let by_all = lacked[0].iter().filter(|name| lacked.iter().all(|names| names.contains(name)));
            mistakes.extend(by_all.map(|name| format!("{family}: {name}")));
        }
        assert_eq!(mistakes, [""; 0]);
    }
}
