//! The entry point of the crate.

use rustc_hash::FxHashSet;

use super::link::{self, Link, definition};
use super::target::{self, Candidates, Target};
use super::{implementers, labels, reach, routes, sites};
use crate::facts::{Kind, Symbol};
use crate::reply::{Definition, Edge, Edges};
use crate::resolve::Resolver;
use crate::source::{FileId, Source};

/// How many calls may lie between a test and the code that it is said to reach.
const TEST_DEPTH: u32 = 4;

/// Answers questions about one state of a repository. It keeps what it has read, so make one for each request.
///
/// Every method fails only if the [`Source`] does.
pub struct Map<'s> {
    resolver: Resolver<'s>,
}

impl<'s> Map<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self { resolver: Resolver::new(source) }
    }

    /// The definitions that `total`, `Cart.total`, `shop/carts.py:total` or `shop/carts.py:12` could mean.
    pub fn find(&self, name: &str) -> Result<Candidates, String> {
        self.resolver.files.unless_failed(target::find(&self.resolver.files, name))
    }

    /// The calls of a target. Where it is passed as a value it may be called too, so those lines are possible.
    pub fn callers(&self, target: &Target) -> Result<Edges, String> {
        let is_code = target.first().kind().is_code() || target.first().kind() == Kind::Variable;
        let mut links = sites::uses_of(&self.resolver, target);
        links.retain(|link| link.role == "call" || link.role == "value" && is_code && link.is_resolved);
        links.iter_mut().for_each(|link| link.is_resolved &= link.role == "call");
        self.edges(links, false)
    }

    /// What a target calls, of the repository's own.
    pub fn callees(&self, target: &Target) -> Result<Edges, String> {
        self.edges(sites::calls_in(&self.resolver, target), false)
    }

    /// Every line that names a target: calls, values, types, bases and imports.
    pub fn uses(&self, target: &Target) -> Result<Edges, String> {
        if target.first().is_setting() {
            return self.uses_of_text(&target.first().qualified_name());
        }
        self.edges(sites::uses_of(&self.resolver, target), false)
    }

    /// Where a route such as `GET /teams/7` is served, a command is defined, a template is rendered, or an
    /// environment variable or a setting is read.
    pub fn uses_of_text(&self, text: &str) -> Result<Edges, String> {
        let mut resolved: Vec<_> =
            labels::named(&self.resolver.files, text).iter().map(|it| it.plain_edge()).collect();
        if text.starts_with('/') || text.contains(" /") {
            let serving =
                routes::all(&self.resolver).into_iter().filter(|it| routes::serves(&it.to.symbol, text));
            resolved.extend(serving);
        }
        self.resolver.files.unless_failed(Edges { resolved, ..Edges::default() })
    }

    /// Every `route`, `command`, `environment` variable, `setting` or `template` that the code names.
    pub fn all_of_kind(&self, kind: &str) -> Result<Edges, String> {
        let mut resolved: Vec<Edge> = match kind {
            "route" => routes::all(&self.resolver),
            _ => labels::of_kind(&self.resolver.files, kind).iter().map(|label| label.plain_edge()).collect(),
        };
        resolved.sort_by(|a, b| a.to.symbol.cmp(&b.to.symbol));
        self.resolver.files.unless_failed(Edges { resolved, ..Edges::default() })
    }

    /// The subtypes of a type at any distance, or the methods that override a method.
    pub fn implementers(&self, target: &Target) -> Result<Edges, String> {
        self.edges(implementers::implementers(&self.resolver, target), false)
    }

    /// What uses a target, what uses those, and so on, up to `depth` steps away.
    pub fn dependents(&self, target: &Target, depth: u32) -> Result<Edges, String> {
        let (links, is_cut_short) = reach::dependents(&self.resolver, target, depth);
        self.edges(links, is_cut_short)
    }

    /// The tests that reach a target, each once, by the line that is nearest to it.
    pub fn tests(&self, target: &Target) -> Result<Edges, String> {
        let (mut links, is_cut_short) = reach::dependents(&self.resolver, target, TEST_DEPTH);
        links.sort_by_key(|link| (!link.is_resolved, link.distance, link.from.file.id, link.line));
        let in_tests = links
            .into_iter()
            .filter_map(|link| Some(Link { from: reach::test_around(&self.resolver, &link.from)?, ..link }));
        let mut seen = FxHashSet::default();
        self.edges(in_tests.filter(|link| seen.insert(link.from.clone())).collect(), is_cut_short)
    }

    /// A shortest chain of calls from one target to another, in order. It is empty if none was found.
    pub fn path(&self, from: &Target, to: &Target) -> Result<Edges, String> {
        let (links, is_cut_short) = reach::path(&self.resolver, from, to);
        self.edges(links, is_cut_short)
    }

    /// The members of a target, with those that other files add to it.
    pub fn members(&self, target: &Target) -> Result<Vec<Definition>, String> {
        let extensions = self.resolver.extensions(target.first());
        let scopes = target.symbols.iter().chain(extensions.iter());
        self.listed(scopes.flat_map(|scope| scope.children(|_| true)))
    }

    /// The definitions of the file at a path, or of the only one whose path ends so.
    pub fn outline(&self, path: &str) -> Result<Option<Vec<Definition>>, String> {
        let [file] = target::files_at(&self.resolver.files, path)[..] else { return Ok(None) };
        self.definitions_in(file).map(Some)
    }

    /// The definitions of a file.
    pub fn definitions_in(&self, file: FileId) -> Result<Vec<Definition>, String> {
        let file = self.resolver.files.get(file);
        self.listed(file.symbols().filter(|symbol| !symbol.is_local() || symbol.kind() == Kind::Test))
    }

    fn listed(&self, symbols: impl Iterator<Item = Symbol>) -> Result<Vec<Definition>, String> {
        let mut symbols: Vec<_> = symbols.filter(Symbol::is_listed).collect();
        symbols.sort_by_key(|symbol| (symbol.file.id, symbol.facts().line, symbol.id));
        symbols.dedup();
        let mut assigned = FxHashSet::default();
        symbols.retain(|symbol| !symbol.kind().is_value() || assigned.insert(symbol.qualified_name()));
        self.resolver.files.unless_failed(symbols.iter().map(definition).collect())
    }

    fn edges(&self, links: Vec<Link>, is_cut_short: bool) -> Result<Edges, String> {
        let files = &self.resolver.files;
        let is_test = |from: &Symbol| {
            files.source.is_test(from.file.id) || reach::test_around(&self.resolver, from).is_some()
        };
        files.unless_failed(Edges { is_cut_short, ..link::edges(links, is_test) })
    }
}
