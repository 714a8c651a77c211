//! Callers, uses, callees, implementers, tests and the impact of a change, from the map.

use inquest_sdk::map::{Edge, Listing, Request};
use inquest_sdk::{Case, Host, QuestionKind};

use crate::graph;
use crate::search::{Citation, Search, is_of_tests_or_examples, place, request};
use crate::subject::{Subject, paths_in};

pub const KINDS: [QuestionKind; 6] = {
    use QuestionKind::*;
    [Impact, Callers, Uses, Callees, Implementers, Tested]
};
/// How many callers and tests are shown when the question does not ask for them.
const FEW: usize = 2;
/// Beyond these, the count is given and `inquest map` lists the rest.
const MOST_RESOLVED: usize = 100;
const MOST_POSSIBLE: usize = 20;
/// Of an impact: the lines that use what uses it, and the tests that reach it.
const MOST_INDIRECT: usize = 8;

/// Returns whether there was a subject to start from.
pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    if gather_labelled(search)? {
        return Ok(true);
    }
    let Some(subject) = Subject::find(search)? else { return Ok(false) };
    let is_code = matches!(subject.definition.kind.as_str(), "function" | "method" | "constructor" | "macro");
    let query = match search.kind {
        QuestionKind::Callers if is_code => "callers",
        QuestionKind::Callees => "callees",
        QuestionKind::Implementers => "implementers",
        QuestionKind::Tested => "tests",
        QuestionKind::Impact => "impact",
        _ => "uses",
    };
    // A place picks one overload, and a name covers them all.
    let target = format!("{}:{}", subject.definition.path, subject.definition.symbol);
    let ask = |query, target| Request { limit: 1_000, ..request(query, &subject.repository, target) };
    let by_name =
        search.ask_map_once(ask(query, target))?.filter(|it| it.target.as_ref() == Some(&subject.definition));
    let Some(listing) = by_name
        .map_or_else(|| search.ask_map_once(ask(query, place(&subject.definition))), |it| Ok(Some(it)))?
    else {
        return Ok(false);
    };
    if !subject.is_named && listing.edges.is_empty() {
        return Ok(false);
    }
    subject.cite(search)?;
    if search.case.granted("graph") && graph::choose_relations(search, &subject)? {
        // The map is never stale, so it adds the calls that are newer than the graph.
        let is_sure_call = |edge: &&Edge| {
            edge.is_resolved && edge.distance == 1 && edge.role == "call" && query != "callees"
        };
        let in_source = listing
            .edges
            .iter()
            .filter(is_sure_call)
            .filter(|edge| !edge.holder.as_ref().is_some_and(is_of_tests_or_examples));
        let cite = |edge: &Edge| {
            Citation::line(&listing.repository, &edge.path, edge.line, "caller", &edge.to.symbol)
        };
        search.cite(in_source.take(MOST_RESOLVED).map(cite).collect())?;
        return Ok(true);
    }
    if query == "impact" {
        let tests = search.ask_map_once(ask("tests", place(&subject.definition)))?.unwrap_or_default();
        cite_impact(search, listing, &tests)?;
    } else {
        cite_list(search, query, listing)?;
    }
    Ok(true)
}

/// What code names by a string: a route, a template, an environment variable or a key of the settings.
pub fn gather_labelled(search: &mut Search<impl Host>) -> Result<bool, String> {
    let question = &search.case.question;
    let is_about_uses = matches!(
        search.kind,
        QuestionKind::Uses
            | QuestionKind::Callers
            | QuestionKind::Where
            | QuestionKind::Impact
            | QuestionKind::List
    );
    let Some(path) = paths_in(question).next().filter(|_| is_about_uses) else { return Ok(false) };
    let before = question.split_once(path).and_then(|(before, _)| before.split_whitespace().next_back());
    let method = before.filter(|word| {
        path.starts_with('/') && word.len() > 2 && word.chars().all(|letter| letter.is_ascii_uppercase())
    });
    let target = method.map_or(path.to_owned(), |method| format!("{method} {path}"));
    let listing = search.ask_map_once(request("uses", "", target))?;
    let is_in_source = |edge: &Edge| !edge.holder.as_ref().is_some_and(is_of_tests_or_examples);
    let Some(listing) = listing.filter(|it| it.target.is_none() && it.edges.iter().any(is_in_source)) else {
        return Ok(false);
    };
    search.kind = QuestionKind::Uses;
    search.achieved("subject_resolved", true);
    let mut citations = Vec::new();
    for edge in listing.edges.iter().take(MOST_RESOLVED) {
        let reason = if edge.to.kind == "route" { "handler" } else { "use" };
        citations.push(Citation::line(&listing.repository, &edge.path, edge.line, reason, &edge.to.symbol));
        citations.extend(
            edge.holder
                .iter()
                .filter(|_| reason == "handler")
                .map(|it| Citation::of(&listing.repository, it, reason)),
        );
    }
    report(search, &listing);
    search.cite(citations)?;
    Ok(true)
}

fn cite_list(search: &mut Search<impl Host>, query: &str, mut listing: Listing) -> Result<(), String> {
    // An import is no news where the file goes on to use what it imports.
    if query == "uses" && listing.edges.iter().any(|edge| edge.role != "import") {
        listing.edges.retain(|edge| edge.role != "import");
    }
    let (resolved, possible): (Vec<&Edge>, Vec<&Edge>) =
        listing.edges.iter().partition(|edge| edge.is_resolved);
    if resolved.len() > MOST_RESOLVED || possible.len() > MOST_POSSIBLE {
        let target = listing.target.as_ref().map(place).unwrap_or_default();
        let counts = format!("{} resolved and {} possible", listing.resolved, listing.possible);
        search.note_gap(format!(
            "Not all are shown: there are {counts}. `inquest map {query} {target}` lists them."
        ));
    }
    let citation = |edge: &&Edge| {
        let reason = match query {
            _ if !edge.is_resolved => "possible",
            "callees" => "callee",
            "implementers" => "implementer",
            "tests" => "test",
            _ => direct_reason(edge),
        };
        Citation::line(&listing.repository, &edge.path, edge.line, reason, &edge.to.symbol)
    };
    let citations = resolved
        .iter()
        .take(MOST_RESOLVED)
        .chain(possible.iter().take(MOST_POSSIBLE))
        .map(citation)
        .collect();
    report(search, &listing);
    search.cite(citations)
}

fn direct_reason(edge: &Edge) -> &'static str {
    match edge.role.as_str() {
        "call" => "caller",
        "inherit" | "override" => "implementer",
        _ => "use",
    }
}

/// Its uses in the source, then those that are only possible, the tests, and what uses those in turn.
fn cite_impact(search: &mut Search<impl Host>, listing: Listing, tests: &Listing) -> Result<(), String> {
    let is_in_tests = |edge: &Edge| edge.holder.as_ref().is_some_and(is_of_tests_or_examples);
    let cite = |edge: &Edge, reason| {
        Citation::line(&listing.repository, &edge.path, edge.line, reason, &edge.to.symbol)
    };
    let edges = |is_direct: bool, is_resolved: bool| {
        listing.edges.iter().filter(move |edge| {
            (edge.distance == 1) == is_direct && edge.is_resolved == is_resolved && !is_in_tests(edge)
        })
    };
    let direct_tests =
        Vec::from_iter(listing.edges.iter().filter(|edge| edge.distance == 1 && is_in_tests(edge)));
    let test_edges = direct_tests.iter().copied().chain(tests.edges.iter().filter(|edge| edge.distance > 1));
    let mut citations =
        Vec::from_iter(edges(true, true).take(MOST_RESOLVED).map(|edge| cite(edge, direct_reason(edge))));
    citations.extend(edges(true, false).take(MOST_POSSIBLE).map(|edge| cite(edge, "possible")));
    citations.extend(
        test_edges
            .take(MOST_INDIRECT)
            .map(|edge| cite(edge, if edge.is_resolved { "test" } else { "possible" })),
    );
    citations.extend(edges(false, true).take(MOST_INDIRECT).map(|edge| cite(edge, "impact")));
    if citations.len() < listing.edges.len() {
        let target = listing.target.as_ref().map(place).unwrap_or_default();
        let count = listing.resolved + listing.possible;
        search.note_gap(format!("The nearest of {count} lines that depend on it are shown. `inquest map impact {target}` lists them all."));
    }
    search.achieved("list_has_entries", !citations.is_empty());
    search.achieved("possible_share", edges(true, false).count() as f32 / citations.len().max(1) as f32);
    search.cite(citations)
}

fn report(search: &Search<impl Host>, listing: &Listing) {
    let all = listing.resolved + listing.possible;
    search.achieved("list_has_entries", all > 0);
    search.achieved("list_closed", listing.possible == 0 && !listing.is_cut_short);
    search.achieved("possible_share", listing.possible as f32 / all.max(1) as f32);
}

/// Who calls and who tests the definition at a place, for an answer that is about something else.
pub fn cite_a_few_users(
    search: &mut Search<impl Host>,
    query: &str,
    repository: &str,
    place: String,
) -> Result<(), String> {
    let listing = search.ask_map_once(request(query, repository, place))?.unwrap_or_default();
    let resolved = listing.edges.iter().filter(|edge| edge.is_resolved && edge.role != "import");
    let (tests, callers): (Vec<&Edge>, Vec<&Edge>) =
        resolved.partition(|edge| edge.holder.as_ref().is_some_and(is_of_tests_or_examples));
    let few = |edges: Vec<&Edge>, reason| {
        Vec::from_iter(
            edges
                .into_iter()
                .take(FEW)
                .map(|edge| Citation::line(repository, &edge.path, edge.line, reason, &edge.to.symbol)),
        )
    };
    search.cite(
        few(callers, if query == "uses" { "use" } else { "caller" })
            .into_iter()
            .chain(few(tests, "test"))
            .collect(),
    )
}
