//! The keys under which a file is found. They have no white space, so that a text index can hold them.

use inquest_contract::mapping::Facts;
use rustc_hash::FxHashSet;

use super::file::{File, Symbol};
use super::words::{Form, Kind};
use crate::dialect::{Dialect, Modules};

/// Files whose imports hold for every file of their project.
pub const GLOBAL_IMPORTS: &str = "g:";

pub fn defines(name: &str) -> String {
    key("d", &[name])
}

pub fn mentions(name: &str) -> String {
    key("m", &[name])
}

/// The name in a key that asks for the files which define it or mention it. A source that holds only outlines
/// can answer those keys, and has no files for any other.
pub fn name_in_key(key: &str) -> Option<&str> {
    key.strip_prefix("d:").or_else(|| key.strip_prefix("m:"))
}

/// Files that import a module with this [`stem`].
pub fn imports(stem: &str) -> String {
    key("i", &[stem])
}

/// Files that add members to a type of this name, from the scope in which that is seen.
pub fn extends(scope: &Symbol, name: &str) -> String {
    let package = if scope.dialect().modules == Modules::Go { scope.namespace() } else { String::new() };
    key("x", &[&package, name])
}

/// Files with a function of this name that is called as if it were a member of its first argument.
pub fn extension_function(name: &str) -> String {
    key("e", &[name])
}

pub fn in_namespace(dialect: &Dialect, namespace: &str, name: &str) -> String {
    key("n", &[dialect.family, namespace, name])
}

/// Files that add to this namespace or to one inside it.
pub fn namespace(dialect: &Dialect, namespace: &str) -> String {
    key("p", &[dialect.family, namespace])
}

pub fn label(kind: &str) -> String {
    key("l", &[kind])
}

pub fn label_text(text: &str) -> String {
    key("t", &[text])
}

/// `cart` for `../cart.js`, and for `shop/cart/index.ts`.
pub fn stem(module: &str) -> &str {
    let mut stems = module.rsplit('/').map(|part| part.split('.').next().unwrap_or_default());
    stems.find(|stem| !matches!(*stem, "" | "index")).unwrap_or_default()
}

fn key(prefix: &str, parts: &[&str]) -> String {
    let mut key = String::with_capacity(32);
    key.push_str(prefix);
    for part in parts {
        key.push(':');
        key.extend(part.chars().map(|character| if character.is_whitespace() { '_' } else { character }));
    }
    key
}

/// Each key for which a [`Source`](crate::Source) must give this file, once and in order.
pub fn keys(path: &str, language: &str, facts: Facts) -> Vec<String> {
    let file = File::new(0, path, language, facts);
    let facts = &file.facts;
    let mut keys = Vec::new();
    let mut mentioned = FxHashSet::default();
    for term in facts.terms.iter().filter(|term| term.name != 0) {
        if term.role != 0 {
            keys.extend(mentioned.insert(term.name).then(|| mentions(file.word(term.name))));
        } else if Form::of(file.word(term.form)) == Form::Module {
            keys.push(imports(stem(file.word(term.name))));
        }
    }
    keys.extend(
        facts.labels.iter().flat_map(|it| [label(file.word(it.kind)), label_text(file.word(it.text))]),
    );

    let shares_names = match file.dialect.modules {
        Modules::Namespaces | Modules::Go => true,
        Modules::JavaScript => file.is_script(),
        Modules::Python | Modules::Rust | Modules::Paths => false,
    };
    for symbol in file.symbols() {
        keys.extend(symbol.is_listed().then(|| defines(symbol.name())));
        keys.extend(symbol.has_mark("extension").then(|| extension_function(symbol.name())));
        keys.extend(symbol.has_mark("global").then(|| GLOBAL_IMPORTS.to_owned()));
        if symbol.kind() == Kind::Extension || symbol.has_mark("partial") {
            keys.push(extends(&symbol, &symbol.shown_name()));
        }
        if (shares_names || symbol.kind() == Kind::Macro) && is_shared(&symbol) {
            keys.push(in_namespace(file.dialect, &symbol.namespace(), symbol.name()));
        }
    }
    for scope in file.symbols().filter(|symbol| symbol.kind() == Kind::Namespace).chain([file.root()]) {
        let name = scope.namespace();
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        keys.extend(ends.filter(|&end| end > 0).map(|end| namespace(file.dialect, &name[..end])));
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Whether the other files of its namespace see it.
pub fn is_shared(symbol: &Symbol) -> bool {
    let is_header = symbol.file.path.rsplit('.').next().is_some_and(|ending| ending.starts_with('h'));
    symbol.parent().is_some_and(|parent| matches!(parent.kind(), Kind::File | Kind::Namespace))
        && symbol.is_listed()
        && symbol.kind() != Kind::Test
        && (is_header || !symbol.has_mark("private") || symbol.dialect().family != "c")
}
