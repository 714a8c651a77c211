//! Picks the one thing to copy, and the lines at which a new one has to be named as it is.

use inquest_sdk::map::Definition;
use inquest_sdk::{Host, Query, short_name, words};

use super::family::{self, Family, Member, parts_of};
use crate::passages::Ranking;
use crate::search::{Citation, Search, is_of_tests_or_examples, is_test, request};
use crate::text::{Text, shape};

/// How many members are searched for together, to find what lists them.
const MEMBERS_SEARCHED: usize = 8;
/// Code that names this many members, or all of a smaller family, is a place where they are registered.
const FEWEST_LISTED: usize = 3;
const MOST_REGISTRATIONS: usize = 5;
/// Of the lines that name a precedent that the question gives.
const MOST_MENTIONS: usize = 16;

pub struct Precedent {
    pub repository: String,
    pub name: String,
    /// What it implements, and its own definition.
    pub base: Option<Definition>,
    pub own: Option<Definition>,
    /// Of its folder.
    pub readme: Option<String>,
    /// The lines that register it, and then one that tests it.
    pub mentions: Vec<Citation>,
}

/// The one that the question likens the new thing to, or else a member of the family that fits best.
pub fn find(search: &Search<impl Host>, ranking: &Ranking) -> Result<Option<Precedent>, String> {
    if let Some(name) = search.reading.likened_to()
        && let Some(named) = named(search, name)?
    {
        return Ok(Some(named));
    }
    family::find(search, ranking)?.into_iter().next().map_or(Ok(None), |family| of_family(search, family))
}

fn texts_with(search: &Search<impl Host>, text: String, per_file: u32) -> Result<Vec<Text>, String> {
    let hits = search.host.find(&Query { text, limit: 40, per_file: Some(per_file), ..Query::default() })?;
    let code = hits.into_iter().filter(|hit| matches!(hit.purpose.as_str(), "source" | "config" | "test"));
    Ok(code.map(|hit| Text::new(hit, &search.topic)).collect())
}

fn cite(text: &Text, line: usize, name: &str) -> Citation {
    let reason = if is_test(&text.evidence) { "test" } else { "registered" };
    Citation { span: text.span(&(line..line + 1)), reason, subject: name.to_owned() }
}

/// The first line of each chunk that has the name, in any spelling.
fn mentions(search: &Search<impl Host>, name: &str) -> Result<Vec<Citation>, String> {
    let terms = parts_of(name);
    let mut found = Vec::new();
    for text in texts_with(search, name.to_owned(), 5)? {
        let line = text.lines.iter().position(|line| {
            line.is_code() && !shape::is_import(&line.text) && words::terms(&line.text).is_superset(&terms)
        });
        found.extend(line.map(|line| cite(&text, line, name)));
    }
    Ok(found)
}

fn named(search: &Search<impl Host>, name: &str) -> Result<Option<Precedent>, String> {
    let (tests, mut others): (Vec<_>, Vec<_>) =
        mentions(search, name)?.into_iter().partition(|it| it.reason == "test");
    let Some(first) = others.first() else { return Ok(None) };
    let repository = first.span.repository.clone();
    let listing = search.ask_map_once(request("find", &repository, name.to_owned()))?;
    let own = listing.and_then(|it| it.target).filter(|it| !is_of_tests_or_examples(it));
    others.truncate(MOST_MENTIONS);
    others.sort_by(|a, b| (&a.span.path, a.span.start_line).cmp(&(&b.span.path, b.span.start_line)));
    others.extend(tests.into_iter().next());
    Ok(Some(Precedent { repository, name: name.to_owned(), base: None, own, readme: None, mentions: others }))
}

/// A chunk that names several members.
struct Registry {
    text: Text,
    /// For each member, the line that names it.
    lines: Vec<Option<usize>>,
}

impl Registry {
    fn new(text: Text, members: &[Member]) -> Self {
        let terms = Vec::from_iter(text.lines.iter().map(|line| words::terms(&line.text)));
        let line_of = |member: &Member| {
            let is_own = |at: usize| match &member.definition {
                Some(it) => {
                    it.path == text.evidence.path && (it.line..=it.end_line).contains(&text.number(at))
                }
                None => member.path == text.evidence.path,
            };
            let names_it = |at: &usize| {
                let line = &text.lines[*at];
                let has_name = member.definition.is_none() || shape::has_name(&line.text, &member.name);
                line.is_code() && has_name && terms[*at].is_superset(&member.own_terms) && !is_own(*at)
            };
            (0..terms.len()).filter(names_it).min_by_key(|at| shape::is_import(&text.lines[*at].text))
        };
        Self { lines: members.iter().map(line_of).collect(), text }
    }

    fn listed(&self) -> usize {
        self.lines.iter().flatten().count()
    }
}

/// The member that is registered in the most places, and of those a small one.
fn of_family(search: &Search<impl Host>, family: Family) -> Result<Option<Precedent>, String> {
    let Family { repository, base, mut members, readme, .. } = family;
    let step = members.len().div_ceil(MEMBERS_SEARCHED);
    let names = Vec::from_iter(members.iter().step_by(step).map(|member| member.name.as_str()));
    let texts = texts_with(search, names.join(" "), 3)?.into_iter().filter(|text| !is_test(&text.evidence));
    let mut registries = Vec::from_iter(texts.map(|text| Registry::new(text, &members)));
    let most = registries.iter().map(Registry::listed).max().unwrap_or(0);
    registries.retain(|it| it.listed() >= FEWEST_LISTED.min(members.len()).max(most / 2));
    registries.sort_by_key(|it| std::cmp::Reverse(it.listed()));
    registries.truncate(MOST_REGISTRATIONS);

    // The very smallest are often empty.
    let modest = members.len() / 3;
    let places = |at: usize| registries.iter().filter(|it| it.lines[at].is_some()).count();
    let best = (0..members.len()).min_by_key(|&at| (std::cmp::Reverse(places(at)), at.abs_diff(modest)));
    let Some(best) = best else { return Ok(None) };
    let Member { name, path, definition, own_terms, .. } = members.swap_remove(best);
    let mut cited =
        Vec::from_iter(registries.iter().filter_map(|it| Some(cite(&it.text, it.lines[best]?, &name))));
    let (tests, others): (Vec<_>, Vec<_>) =
        mentions(search, &name)?.into_iter().partition(|it| it.reason == "test");
    if cited.is_empty() {
        cited.extend(others.into_iter().filter(|it| it.span.path != path).take(FEWEST_LISTED));
    }
    cited.extend(tests.into_iter().next());

    let (repository, own) = match definition {
        Some(own) => (repository, Some(own)),
        None => {
            let outline = search.ask_map_once(request("outline", &repository, path))?.unwrap_or_default();
            let is_namesake = |it: &&Definition| parts_of(short_name(&it.symbol)).is_superset(&own_terms);
            let own = outline.definitions.iter().find(is_namesake).or(outline.definitions.first()).cloned();
            (outline.repository, own)
        }
    };
    Ok(Some(Precedent { repository, name, base, own, readme, mentions: cited }))
}
