//! Lists the routes of a web application, each with the prefixes of its routers joined on.

use rustc_hash::FxHashMap;

use super::labels::{self, Label};
use crate::facts::{Form, Kind, Symbol, Term};
use crate::reply::Edge;
use crate::resolve::{Meaning, Resolver, Value};
use crate::source::FileId;

/// How many routers may be inside each other, and how many steps lead back to where one was made.
const MAX_DEPTH: usize = 6;
const MAX_STEPS: usize = 256;
const MAX_PREFIXES: usize = 16;

/// What tells one router from another.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Router {
    /// The term that made it.
    MadeAt(FileId, u32),
    /// The function that builds it or is given it, or the class whose methods are its routes.
    Within(Symbol),
}

struct Routers<'a, 's> {
    resolver: &'a Resolver<'s>,
    /// The prefix that a router was made with.
    own: FxHashMap<Router, Label>,
    mounts: FxHashMap<Router, Vec<Label>>,
}

pub fn all(resolver: &Resolver) -> Vec<Edge> {
    let mut routers = Routers { resolver, own: FxHashMap::default(), mounts: FxHashMap::default() };
    for label in labels::of_kind(&resolver.files, "prefix") {
        if let Some(made) = label.term(1) {
            routers.own.insert(Router::MadeAt(made.file.id, made.id), label);
        }
    }
    let mut mounts = labels::of_kind(&resolver.files, "mount");
    let (nested, routes): (Vec<_>, Vec<_>) =
        labels::of_kind(&resolver.files, "route").into_iter().partition(|it| routers.nests(it));
    mounts.extend(nested);
    for label in mounts {
        if let Some(mounted) = label.term(1).map(|term| routers.origin(term)) {
            routers.mounts.entry(mounted).or_default().push(label);
        }
    }

    let mut edges = Vec::new();
    for route in routes {
        let Some(handler) = routers.handler(&route) else { continue };
        for prefix in routers.prefixes(&route, 0) {
            let shown = format!("{} {}", route.role(), joined(&prefix, route.text()));
            edges.push(route.edge(handler.outwards().find(Symbol::is_listed), shown.trim_start().to_owned()));
        }
    }
    edges
}

/// Whether a route as it is shown serves `GET /teams/7`, `/teams/{id}` or the like.
pub fn serves(route: &str, request: &str) -> bool {
    let ((method, path), (wanted_method, wanted_path)) = (method_and_parts(route), method_and_parts(request));
    let is_open = |part: &str| part.starts_with(['{', ':', '<', '*']);
    (method.is_empty() || wanted_method.is_empty() || method.eq_ignore_ascii_case(wanted_method))
        && path.len() == wanted_path.len()
        && path.iter().zip(wanted_path).all(|(part, wanted)| *part == wanted || is_open(part))
}

fn method_and_parts(route: &str) -> (&str, Vec<&str>) {
    let (method, path) = route.split_once(' ').unwrap_or(("", route));
    (method, path.split('/').filter(|part| !part.is_empty()).collect())
}

fn joined(prefix: &str, path: &str) -> String {
    let parts: Vec<_> = prefix.split('/').chain(path.split('/')).filter(|part| !part.is_empty()).collect();
    format!("/{}", parts.join("/"))
}

impl Routers<'_, '_> {
    /// Whether what looks like a route adds a router, as chi's `Route` and Hono's `route` do.
    fn nests(&self, route: &Label) -> bool {
        let takes_router = |term: Term| match self.resolver.value(&term) {
            Value::Definition(function, _) if term.form() == Form::Definition => {
                let declares =
                    |parameter: &Symbol| parameter.values().any(|it| it.last_name().ends_with("Router"));
                function.parameters().first().is_some_and(declares)
            }
            Value::Instance(class, _) => {
                class.name().ends_with("Router") && !class.name().starts_with("Method")
            }
            Value::Outside(name, _) => name.ends_with("Router") || &*name == "Hono",
            _ => false,
        };
        route.role().is_empty() && route.term(1).is_some_and(takes_router)
    }

    /// The function that a route runs. A call with none is a client's request.
    fn handler(&self, route: &Label) -> Option<Symbol> {
        let mut term = route.term(1)?;
        for _ in 0..MAX_DEPTH {
            match self.resolver.value(&term) {
                Value::Definition(symbol, _) if matches!(symbol.kind(), Kind::Function | Kind::Class) => {
                    return Some(symbol);
                }
                // `get(handler)`, `wrap(handler)`, and `View.as_view()`
                _ => term = term.arguments().last().or_else(|| term.subject())?,
            }
        }
        None
    }

    /// What comes before the text of a route or a mount, once for each place where its router is mounted.
    fn prefixes(&self, label: &Label, depth: usize) -> Vec<String> {
        let origin = label.term(0).map(|receiver| self.origin(receiver));
        let own = origin.as_ref().and_then(|origin| self.own.get(origin));
        let decorated = label
            .term(1)
            .filter(|term| term.form() == Form::Definition)
            .and_then(|term| term.scope().parent());
        let around = decorated.unwrap_or_else(|| label.scope()).outwards().map(Router::Within);
        let mut routers =
            origin.iter().cloned().chain(around.take_while(|_| {
                own.is_none_or(|own| own.term(0).is_some_and(|it| it.form() == Form::Unknown))
            }));
        let mounts = routers.find_map(|router| self.mounts.get(&router)).filter(|_| depth < MAX_DEPTH);
        let under = |mount: &Label| {
            self.prefixes(mount, depth + 1)
                .into_iter()
                .map(|outer| joined(&outer, mount.text()))
                .collect::<Vec<_>>()
        };
        let mounted: Vec<_> = mounts
            .into_iter()
            .flatten()
            .take(if depth < 2 { MAX_PREFIXES } else { 1 })
            .flat_map(under)
            .collect();
        match own {
            Some(own) if mounted.is_empty() && depth < MAX_DEPTH => under(own),
            Some(own) => mounted.iter().map(|outer| joined(outer, own.text())).collect(),
            None if mounted.is_empty() => vec![String::new()],
            None => mounted,
        }
    }

    /// Goes back through variables and chains of calls to where a router came from.
    fn origin(&self, mut term: Term) -> Router {
        for _ in 0..MAX_STEPS {
            let here = Router::MadeAt(term.file.id, term.id);
            let named = |term: &Term| self.resolver.meanings(term).iter().find_map(Meaning::symbol).cloned();
            let exported =
                || self.resolver.value(&term).symbol()?.children_named("default").next()?.values().next();
            let earlier = match term.form() {
                _ if self.own.contains_key(&here) => None,
                Form::Definition => return Router::Within(term.scope()),
                Form::Name | Form::Member => match named(&term) {
                    Some(symbol) if symbol.kind().is_code() => return Router::Within(symbol),
                    Some(symbol) if symbol.kind() != Kind::Parameter => symbol.values().next(),
                    _ => exported(),
                },
                Form::Module => exported(),
                Form::Typed => term.arguments().next(),
                Form::Call => term.subject().and_then(|callee| {
                    let is_held = |receiver: &Term| {
                        matches!(receiver.form(), Form::Call | Form::New)
                            || named(receiver).is_some_and(|it| it.kind().is_value())
                    };
                    let builds = named(&callee).is_some_and(|it| {
                        it.kind() == Kind::Function && !callee.name().to_lowercase().starts_with("new")
                    });
                    callee.subject().filter(is_held).or(builds.then_some(callee))
                }),
                _ => None,
            };
            let Some(earlier) = earlier else { break };
            term = earlier;
        }
        Router::MadeAt(term.file.id, term.id)
    }
}
