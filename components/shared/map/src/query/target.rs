//! Finds the definition that a user names.

use rustc_hash::FxHashMap;

use super::link::definition;
use crate::dialect::Modules;
use crate::facts::{Kind, Symbol, key};
use crate::files::Files;
use crate::reply::Definition;
use crate::source::FileId;

/// One definition, with its overloads, its prototypes and its other assignments.
#[derive(Clone)]
pub struct Target {
    /// The one that is shown comes first.
    pub(super) symbols: Vec<Symbol>,
}

/// The definitions that a name could mean.
pub struct Candidates {
    /// The likeliest first.
    pub all: Vec<Target>,
    /// Whether the first is the only one of its standing: named in full, more than a variable, and not of a test.
    pub is_clear: bool,
}

impl Target {
    pub fn definition(&self) -> Definition {
        definition(self.first())
    }

    pub(super) fn first(&self) -> &Symbol {
        &self.symbols[0]
    }

    /// A symbol, with the others that are the same definition to a user.
    pub(super) fn of(files: &Files, symbol: &Symbol) -> Self {
        let namesakes = if symbol.dialect().family == "c" {
            defined_as(files, symbol.name())
        } else {
            symbol.file.symbols_named(symbol.name()).collect()
        };
        let same_name =
            namesakes.into_iter().filter(|other| other.qualified_name() == symbol.qualified_name());
        let group = grouped(same_name.collect()).into_iter().find(|target| target.symbols.contains(symbol));
        group.unwrap_or_else(|| Self { symbols: vec![symbol.clone()] })
    }
}

/// Takes `total`, `Cart.total`, `carts.Cart.total`, `shop/carts.py:total` and `shop/carts.py:12`.
pub fn find(files: &Files, text: &str) -> Candidates {
    let text = text.trim().trim_matches('`').trim_end_matches("()");
    let in_file = text.split_once(':').filter(|(_, rest)| !rest.starts_with(':'));
    let (path, name) = in_file.unwrap_or(("", text));
    if let Ok(line) = name.parse() {
        let at_line = files_at(files, path).into_iter().filter_map(|file| at_line(files, file, line));
        let all: Vec<_> = at_line.collect();
        return Candidates { is_clear: all.len() == 1, all };
    }
    let parts = name.split("->").flat_map(|part| part.split(['.', ':', '#', '\\']));
    let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | "self" | "this" | "crate")).collect();
    let Some((last, owners)) = parts.split_last() else {
        return Candidates { all: Vec::new(), is_clear: false };
    };

    let mut symbols = defined_as(files, last);
    symbols.retain(|symbol| is_in(&symbol.file.path, path) && has_owners(symbol, owners));
    let standing = |target: &Target| {
        let symbol = target.first();
        let is_whole = symbol.qualified_name() == parts.join(".");
        let is_minor = symbol.kind().is_value() && symbol.owner().is_some()
            || symbol.is_setting()
            || symbol.kind() == Kind::Test;
        let is_declaration = symbol.file.path.contains(".d.") || symbol.file.path.ends_with(".pyi");
        (is_minor, !is_whole, symbol.is_constructor(), files.source.is_test(symbol.file.id), is_declaration)
    };
    let mut all = grouped(symbols);
    all.sort_by_cached_key(standing);
    let is_clear = !all.is_empty() && all.get(1).is_none_or(|second| standing(second) != standing(&all[0]));
    Candidates { all, is_clear }
}

/// The file at a path, or else those whose paths end in it.
pub fn files_at(files: &Files, path: &str) -> Vec<FileId> {
    let path = path.trim_start_matches("./");
    let namesakes = || files.named(path.rsplit('/').next().unwrap_or_default()).iter().copied();
    let ending_so = || namesakes().filter(|&file| is_in(files.source.path(file), path)).collect();
    files.at(path).map_or_else(ending_so, |file| vec![file])
}

/// Whether a file is the one that a user named, or is under a folder that they named.
fn is_in(file: &str, named: &str) -> bool {
    let named = named.trim_start_matches("./").trim_matches('/');
    named.is_empty() || format!("/{file}/").contains(&format!("/{named}/"))
}

fn defined_as(files: &Files, name: &str) -> Vec<Symbol> {
    let files = files.with(key::defines(name));
    files.iter().flat_map(|file| file.symbols_named(name)).filter(Symbol::is_listed).collect()
}

/// Whether these are, in order, among the folders, file, namespaces and types around a symbol.
fn has_owners(symbol: &Symbol, owners: &[&str]) -> bool {
    let place =
        format!("{}.{}.{}", symbol.file.path.replace('-', "_"), symbol.namespace(), symbol.qualified_name());
    let mut around = place.rsplit(['.', '/']).skip(1);
    owners.iter().rev().all(|owner| around.any(|part| part == owner.replace('-', "_")))
}

fn at_line(files: &Files, file: FileId, line: u32) -> Option<Target> {
    let file = files.get(file);
    let around =
        file.symbols().filter(|it| it.is_listed() && (it.facts().line..=it.facts().end_line).contains(&line));
    let symbol = around.max_by_key(|it| (it.facts().line, std::cmp::Reverse(it.id)))?;
    let mut target = Target::of(files, &symbol);
    // A line picks one overload.
    if symbol.dialect().has_overloads && symbol.kind().is_code() {
        let is_its_prototype = |it: &Symbol| {
            it.has_mark("prototype") != symbol.has_mark("prototype")
                && it.parameters().len() == symbol.parameters().len()
        };
        target.symbols.retain(|other| *other == symbol || is_its_prototype(other));
    }
    Some(target)
}

/// Gathers the symbols of one name into definitions.
fn grouped(mut symbols: Vec<Symbol>) -> Vec<Target> {
    symbols.sort_by_key(|it| {
        (it.has_mark("prototype"), it.has_mark("overload"), it.kind().is_value(), it.file.id, it.id)
    });
    let mut targets: Vec<Target> = Vec::new();
    let mut by_name = FxHashMap::<String, Vec<usize>>::default();
    for symbol in symbols {
        let is_across_files = symbol.has_mark("prototype")
            || symbol.has_mark("partial")
            || symbol.dialect().modules == Modules::Go;
        let namesakes =
            by_name.entry(format!("{}.{}", symbol.namespace(), symbol.qualified_name())).or_default();
        let is_beside = |first: &Symbol| {
            first.file.id == symbol.file.id && (!symbol.is_local() || first.parent() == symbol.parent())
        };
        let in_same_file = namesakes.iter().find(|&&place| is_beside(targets[place].first()));
        let is_announced = |&&place: &&usize| {
            is_across_files
                && (namesakes.len() == 1 || !symbol.has_mark("prototype"))
                && !targets[place].first().has_mark("private")
        };
        match in_same_file.or_else(|| namesakes.iter().find(is_announced)) {
            Some(&place) => targets[place].symbols.push(symbol),
            None => {
                namesakes.push(targets.len());
                targets.push(Target { symbols: vec![symbol] });
            }
        }
    }
    targets
}
