//! Guesses the definitions, references and imports of code that there is no grammar for.
//!
//! Most languages start a definition with a keyword and a name. That is enough for a symbol in Perl,
//! Julia, Nim or SQL to find its definition first.

use inquest_contract::chunking::{Definition, Dependency, Outline, Reference};

/// The host's names for prose, settings and data, whose words would pass for keywords.
const NOT_CODE: &str = "text rst asciidoc org latex man toml yaml json xml ini csv gettext make cmake gradle \
    dockerfile html css";
const MODIFIERS: &str =
    "pub export local static inline extern public private protected async abstract final sealed";
const FUNCTIONS: &str = "def defp defmacro defmacrop defguard defdelegate defn defun fn fun func function sub proc \
    subroutine macro rpc";
const TYPES: &str = "defmodule defprotocol class struct enum data newtype type interface trait module message \
    service record contract mixin";
const VALUES: &str = "const var let val";
const CONTAINERS: &str = "struct enum union packed extern opaque error";
const IMPORTS: &str = "import alias use require open";
const COMMENTS: [&str; 7] = ["//", "#", "--", "/*", "*", ";", "%"];
/// A longer line is data.
const LONGEST_LINE: usize = 400;

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub fn fill(outline: &mut Outline, language: &str, text: &str) {
    if listed(NOT_CODE, language) {
        return;
    }
    for (line, source) in (1..).zip(text.lines()) {
        let code = source.trim_start();
        if code.len() > LONGEST_LINE || COMMENTS.iter().any(|marker| code.starts_with(marker)) {
            continue;
        }
        if let Some(module) = imported(code) {
            outline.imports.push(Dependency { module: module.to_owned(), names: Vec::new(), line });
            continue;
        }
        let defined = defined(code, code.len() == source.len()).map(|(path, kind)| {
            let name = path.rsplit(['.', ':']).next().unwrap_or(path);
            let qualified_name = path.replace(':', ".");
            outline.definitions.push(Definition {
                name: name.into(),
                qualified_name,
                kind: kind.into(),
                line,
                end_line: line,
            });
            name
        });
        for piece in code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let name = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let is_call = piece.ends_with('(') && name.starts_with(char::is_alphabetic);
            if (is_call || name.starts_with(char::is_uppercase)) && defined != Some(name) {
                let kind = if is_call { "call" } else { "type" };
                outline.references.push(Reference { name: name.into(), kind: kind.into(), line });
            }
        }
    }
}

/// The dotted name that a text starts with, and what follows it.
fn name_and_rest(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_.:".contains(c)).unwrap_or(text.len());
    let name = text[..end].trim_end_matches(['.', ':']);
    (name, text[name.len()..].trim_start())
}

fn defined(code: &str, at_top: bool) -> Option<(&str, &'static str)> {
    let (mut word, mut rest) = name_and_rest(code.trim_start_matches('('));
    if word.eq_ignore_ascii_case("create") {
        return created(rest);
    }
    while listed(MODIFIERS, word) {
        (word, rest) = name_and_rest(rest);
    }
    let (name, after) = name_and_rest(rest);
    let value = |text| name_and_rest(str::strip_prefix(text, "=").unwrap_or_default().trim_start()).0;
    let found = match word {
        _ if value(rest) == "function" || (at_top && rest.starts_with("::")) => (word, "function"),
        _ if listed(FUNCTIONS, word) => (name, "function"),
        _ if listed(TYPES, word) && (at_top || name.starts_with(char::is_uppercase)) => (name, "type"),
        _ if listed(VALUES, word) && listed(CONTAINERS, value(after)) => (name, "type"),
        _ if listed(VALUES, word) && at_top => (name, "variable"),
        _ => return None,
    };
    found.0.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(found)
}

/// What follows SQL's `CREATE`.
fn created(rest: &str) -> Option<(&str, &'static str)> {
    let mut words = rest.split_whitespace();
    let kind = words.by_ref().take(5).find_map(|word| match word.to_ascii_lowercase().as_str() {
        "function" | "procedure" | "trigger" => Some("function"),
        "table" | "view" | "type" => Some("type"),
        _ => None,
    })?;
    let name = words.find(|word| !listed("if not exists", &word.to_ascii_lowercase()))?;
    Some((name_and_rest(name.trim_start_matches(['"', '`', '['])).0, kind))
        .filter(|(name, _)| !name.is_empty())
}

fn imported(code: &str) -> Option<&str> {
    let call = ["require", "import"].iter().find_map(|word| {
        code.split_once(word)?
            .1
            .trim_start_matches([' ', '('])
            .strip_prefix(['"', '\''])?
            .split(['"', '\''])
            .next()
    });
    let (word, rest) = name_and_rest(code);
    let statement = listed(IMPORTS, word).then(|| name_and_rest(rest.trim_start_matches("qualified ")).0);
    call.or(statement).filter(|module| !module.is_empty())
}
