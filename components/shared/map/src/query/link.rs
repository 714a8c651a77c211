//! An edge as the queries pass it about, and its form in a reply.

use crate::facts::{Kind, Symbol, Term};
use crate::reply::{Definition, Edge, Edges};

#[derive(Clone)]
pub struct Link {
    /// The definition that holds the line, or the file itself.
    pub from: Symbol,
    pub line: u32,
    pub role: String,
    pub to: Symbol,
    pub through: Option<Symbol>,
    pub is_resolved: bool,
    pub distance: u32,
}

impl Link {
    pub fn at(site: &Term, to: &Symbol, is_resolved: bool) -> Self {
        let role = site.file.word(site.facts().role);
        let is_run =
            to.is_property() || site.file.dialect.calls_without_brackets && to.kind() == Kind::Function;
        Self {
            from: holder_of(site),
            line: site.facts().line,
            role: if role == "value" && is_run { "call" } else { role }.to_owned(),
            to: to.clone(),
            through: None,
            is_resolved,
            distance: 1,
        }
    }
}

/// The innermost definition around a term, which may be a constant whose value the term is part of.
fn holder_of(term: &Term) -> Symbol {
    let line = term.facts().line;
    let mut is_in_lambda = false;
    for scope in term.scope().outwards() {
        let is_code = scope.kind().is_code() || scope.kind() == Kind::Block;
        if is_in_lambda || !is_code {
            let holds = |it: &Symbol| {
                let is_around = (it.facts().line..=it.facts().end_line).contains(&line);
                is_around && it.facts().visible_from > term.id && it.is_listed()
            };
            if let Some(variable) =
                scope.children(|it| matches!(it, Kind::Variable | Kind::Export)).into_iter().find(holds)
            {
                return variable;
            }
        }
        if scope.is_listed() || scope.kind() == Kind::Extension {
            return scope;
        }
        is_in_lambda |= scope.kind() == Kind::Function;
    }
    term.file.root()
}

pub fn definition(symbol: &Symbol) -> Definition {
    let facts = symbol.facts();
    let kind = match symbol.kind() {
        Kind::Function if symbol.owner().is_some() => "method",
        Kind::Variable if symbol.owner().is_some() => "field",
        Kind::Export => "constant",
        _ => symbol.file.word(facts.kind),
    };
    Definition {
        symbol: symbol.qualified_name(),
        kind: kind.to_owned(),
        file_path: symbol.file.path.clone(),
        line: facts.line,
        end_line: facts.end_line,
    }
}

pub fn edge(link: &Link) -> Edge {
    Edge {
        file_path: link.from.file.path.clone(),
        line: link.line,
        role: link.role.clone(),
        from: (link.from.id != 0).then(|| definition(&link.from)),
        to: definition(&link.to),
        through: link.through.as_ref().map(Symbol::qualified_name),
        distance: link.distance,
    }
}

/// One edge for each line and what it leads to: the nearest first, then those outside tests, then by place.
pub fn edges(mut links: Vec<Link>, is_test: impl Fn(&Symbol) -> bool) -> Edges {
    let place = |link: &Link| (link.from.file.id, link.line, link.to.file.id, link.to.qualified_name());
    links.sort_by_cached_key(|link| {
        (place(link), !link.is_resolved, link.role != "call", link.through.is_some())
    });
    links.dedup_by(|a, b| place(a) == place(b));
    links.sort_by_cached_key(|link| (link.distance, is_test(&link.from)));
    let (resolved, possible): (Vec<_>, Vec<_>) = links.iter().partition(|link| link.is_resolved);
    Edges {
        resolved: resolved.into_iter().map(edge).collect(),
        possible: possible.into_iter().map(edge).collect(),
        is_cut_short: false,
    }
}
