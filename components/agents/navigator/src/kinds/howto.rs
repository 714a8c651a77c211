//! "How do I add a carrier?": what the docs say, and the nearest precedent with where it is registered and tested.

use inquest_sdk::map::{Definition, Edge};
use inquest_sdk::{Case, Host, Query, short_name};

use crate::passages::Ranking;
use crate::search::{Citation, Search, is_of_tests_or_examples, is_test, request};
use crate::subject::Subject;
use crate::text::{Text, shape};

const PLACES: usize = 5;
const LINES: usize = 42;
const LINES_BESIDE_PRECEDENT: usize = 32;
const TYPES_TRIED: usize = 6;
const MOST_REGISTRATIONS: usize = 8;
const MOST_FILES_NAMED: usize = 8;
/// The share of the question that the name of a base type must have.
const LEAST_SHARE: f32 = 0.3;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let precedent = if search.reading.wants_something_new() { precedent(search, ranking)? } else { None };
    search.achieved("precedent_found", precedent.is_some());
    let Some(Precedent { repository, name, base, own }) = precedent else {
        return ranking.answer(search, PLACES, LINES).map(drop);
    };
    ranking.answer(search, PLACES - 1, LINES_BESIDE_PRECEDENT)?;
    let mut citations = Vec::from_iter(base.iter().map(|base| Citation::of(&repository, base, "base")));
    citations.extend(own.iter().map(|own| Citation::of(&repository, own, "precedent")));
    citations.extend(mentions(search, &name, own.as_ref())?);
    search.cite(citations)?;
    own.map_or(Ok(()), |own| note_first_commit(search, &repository, &own))
}

struct Precedent {
    repository: String,
    name: String,
    /// What it implements, and its own definition.
    base: Option<Definition>,
    own: Option<Definition>,
}

/// The one that the question likens the new thing to, or else the smallest implementer of a type that it names.
fn precedent(search: &Search<impl Host>, ranking: &Ranking) -> Result<Option<Precedent>, String> {
    if let Some(name) = search
        .reading
        .likened_to()
        .filter(|name| search.case.keywords.iter().any(|it| it.text == *name && it.files > 0))
    {
        let own = Subject::named(search)?.filter(|it| short_name(&it.definition.symbol) == name);
        let repository = own.as_ref().map(|it| it.repository.clone()).unwrap_or_default();
        return Ok(Some(Precedent {
            repository,
            name: name.to_owned(),
            base: None,
            own: own.map(|it| it.definition),
        }));
    }
    let mut names: Vec<&str> = Vec::new();
    let weights = search.topic.by_rarity();
    for line in &ranking.lines {
        let types = shape::names(&ranking.text(line.chunk).lines[line.line].text)
            .filter(|name| name.starts_with(char::is_uppercase));
        for name in types.filter(|name| weights.share(search.topic.matched(name)) >= LEAST_SHARE) {
            names.extend(Some(name).filter(|name| names.len() < TYPES_TRIED && !names.contains(name)));
        }
    }
    let requests = Vec::from_iter(names.iter().map(|name| request("implementers", "", (*name).to_owned())));
    for listing in search.ask_map(&requests)?.into_iter().flatten() {
        let direct = listing
            .edges
            .into_iter()
            .filter(|edge| edge.distance == 1)
            .filter_map(|Edge { holder, .. }| holder);
        let mut implementers = Vec::from_iter(direct.filter(|it| !is_of_tests_or_examples(it)));
        implementers.sort_by_key(|it| it.end_line.saturating_sub(it.line));
        // The very smallest are often empty.
        if let Some(own) = implementers.get(implementers.len() / 3).cloned() {
            let name = short_name(&own.symbol).to_owned();
            return Ok(Some(Precedent {
                repository: listing.repository,
                name,
                base: listing.target,
                own: Some(own),
            }));
        }
    }
    Ok(None)
}

/// A line of each file that names the precedent, and one of its tests.
fn mentions(
    search: &Search<impl Host>,
    name: &str,
    own: Option<&Definition>,
) -> Result<Vec<Citation>, String> {
    let query = Query { text: name.to_owned(), limit: 20, per_file: Some(2), ..Query::default() };
    let mut citations: Vec<Citation> = Vec::new();
    for hit in search.host.find(&query)?.into_iter().filter(|hit| hit.purpose != "docs") {
        let reason = if is_test(&hit) { "test" } else { "registered" };
        let text = Text::new(hit, &search.topic);
        let is_own = |at: usize| {
            own.is_some_and(|own| {
                own.path == text.evidence.path && (own.line..=own.end_line).contains(&text.number(at))
            })
        };
        let names_it = |at: &usize| {
            let line = &text.lines[*at];
            let has_name = if own.is_some() {
                shape::has_name(&line.text, name)
            } else {
                line.text.to_lowercase().contains(&name.to_lowercase())
            };
            has_name && line.is_code() && !shape::is_import(&line.text) && !is_own(*at)
        };
        let room = if reason == "test" { 1 } else { MOST_REGISTRATIONS };
        if let Some(at) = (0..text.lines.len())
            .find(names_it)
            .filter(|_| citations.iter().filter(|it| it.reason == reason).count() < room)
        {
            citations.push(Citation { span: text.span(&(at..at + 1)), reason, subject: name.to_owned() });
        }
    }
    citations.sort_by_key(|citation| citation.reason == "test");
    Ok(citations)
}

/// The files that the commit which added the precedent changed are those that a new one needs.
fn note_first_commit(
    search: &mut Search<impl Host>,
    repository: &str,
    own: &Definition,
) -> Result<(), String> {
    if !search.case.granted("history") {
        return Ok(());
    }
    let signature = search.host.lines(&[Citation::of(repository, own, "precedent").span])?;
    let ids = Vec::from_iter(signature.into_iter().flatten().map(|evidence| evidence.id));
    let commits = search.host.explain(&format!("add {}", own.symbol), &ids, 10)?.commits;
    let first = commits
        .into_iter()
        .filter(|commit| !commit.touches.is_empty())
        .min_by(|a, b| a.timestamp.cmp(&b.timestamp));
    if let Some(commit) = first.filter(|commit| commit.files_changed.len() <= MOST_FILES_NAMED) {
        let selection =
            inquest_sdk::Selection { id: commit.id, reason: "added".to_owned(), subject: own.symbol.clone() };
        search.findings.selections.push(selection);
    }
    Ok(())
}
