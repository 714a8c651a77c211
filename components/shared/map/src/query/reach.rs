//! Follows edges for several steps: back to what depends on a definition, and forward to another.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::implementers::implementers;
use super::link::Link;
use super::sites::{calls_in, uses_of};
use super::target::Target;
use crate::facts::{Kind, Symbol};
use crate::resolve::Resolver;

/// How many definitions a search goes on from. Each costs as much as a query of its own.
const MAX_DEPENDENTS: usize = 150;
const MAX_PATH_STEPS: usize = 3000;

const TEST_MARKS: [&str; 9] =
    ["test", "rstest", "test_case", "Test", "ParameterizedTest", "Fact", "Theory", "TestMethod", "TestCase"];

/// The test that a definition is, or is written inside.
pub fn test_around(resolver: &Resolver, symbol: &Symbol) -> Option<Symbol> {
    let is_in_tests = resolver.files.source.is_test(symbol.file.id);
    symbol.outwards().find(|scope| {
        let is_named_so =
            ["test", "Test", "Benchmark", "Example", "Fuzz"].iter().any(|it| scope.name().starts_with(it));
        let is_marked = scope.marks().any(|mark| TEST_MARKS.contains(&mark));
        scope.kind() == Kind::Test
            || scope.kind() == Kind::Function && (is_marked || is_in_tests && is_named_so)
    })
}

/// The uses of a target, the uses of what holds those, and so on; and whether the limit cut that short.
/// Only resolved uses are followed, and only the target's own possible ones are kept.
pub fn dependents(resolver: &Resolver, target: &Target, depth: u32) -> (Vec<Link>, bool) {
    let mut links = Vec::new();
    let mut seen: FxHashSet<Symbol> = target.symbols.iter().cloned().collect();
    let mut pending = VecDeque::from([(target.clone(), 1)]);
    for _ in 0..MAX_DEPENDENTS {
        let Some((next, distance)) = pending.pop_front() else { break };
        let uses = uses_of(resolver, &next).into_iter().filter(|link| link.role != "import");
        for link in uses.filter(|link| link.is_resolved || distance == 1) {
            let leads_on = link.is_resolved
                && distance < depth
                && link.from.is_listed()
                && !link.from.kind().has_members();
            if leads_on && test_around(resolver, &link.from).is_none() && seen.insert(link.from.clone()) {
                pending.push_back((Target::of(&resolver.files, &link.from), distance + 1));
            }
            links.push(Link { distance, ..link });
        }
    }
    (links, !pending.is_empty())
}

/// A shortest chain of resolved calls, which is empty if none was found; and whether the limit ended the search.
pub fn path(resolver: &Resolver, from: &Target, to: &Target) -> (Vec<Link>, bool) {
    let mut reached_by = FxHashMap::<Symbol, Option<(Link, Symbol)>>::default();
    reached_by.insert(from.first().clone(), None);
    let mut pending = VecDeque::from([from.clone()]);
    for _ in 0..MAX_PATH_STEPS {
        let Some(current) = pending.pop_front() else { break };
        for link in steps_from(resolver, &current) {
            if to.symbols.contains(&link.to) {
                let earlier = |(_, start): &(Link, Symbol)| reached_by.get(start).cloned().flatten();
                let chain = std::iter::successors(Some((link, current.first().clone())), earlier);
                let mut chain: Vec<_> = chain.map(|(link, _)| link).collect();
                chain.reverse();
                return ((1..).zip(chain).map(|(distance, link)| Link { distance, ..link }).collect(), false);
            }
            let next = Target::of(&resolver.files, &link.to);
            if !reached_by.contains_key(next.first()) {
                reached_by.insert(next.first().clone(), Some((link, current.first().clone())));
                pending.extend((!next.first().kind().has_members()).then_some(next));
            }
        }
    }
    (Vec::new(), !pending.is_empty())
}

/// Each call, and with it the constructors and the overriding methods that it may run.
fn steps_from(resolver: &Resolver, target: &Target) -> Vec<Link> {
    let mut steps = Vec::new();
    for link in calls_in(resolver, target).into_iter().filter(|link| link.is_resolved) {
        let constructors = link.to.children(Kind::is_code).into_iter().filter(Symbol::is_constructor);
        let is_method = link.to.kind() == Kind::Function && link.to.owner().is_some();
        let overrides = is_method.then(|| implementers(resolver, &Target { symbols: vec![link.to.clone()] }));
        steps.push(link.clone());
        steps.extend(constructors.map(|to| Link { to, ..link.clone() }));
        let through = Some(link.to.clone());
        steps.extend(overrides.into_iter().flatten().map(|it| Link {
            to: it.from,
            through: through.clone(),
            ..link.clone()
        }));
    }
    steps
}
