//! Gathers the chunks whose lines are worth a look.

use inquest_sdk::{Depth, Evidence, Host, Query, QuestionKind};

use crate::rephrase;
use crate::search::Search;
use crate::text::{Text, shape};

const CHUNKS: u32 = 32;
/// Of the search for the question as it was put, and for the one that it follows.
const QUESTION_CHUNKS: u32 = 16;
/// Of each further search.
const FURTHER_CHUNKS: u32 = 8;
const MOST_NAMED_SYMBOLS: usize = 3;
/// Of the model's other searches, and of its paths.
const MOST_LEADS: usize = 2;
/// How many chunks are read for the names in them, and how many of those names are looked up.
const CHUNKS_WITH_NAMES: usize = 16;
const NAMES_FOLLOWED: usize = 6;
const MANIFESTS: [&str; 9] = [
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "go.mod",
    "pom.xml",
    "composer.json",
    "*.csproj",
    "*.gemspec",
    "README.*",
];
const PROSE: [&str; 4] = ["markdown", "rst", "asciidoc", "text"];

/// A chunk, and how it was found.
pub struct Found {
    pub text: Text,
    /// Its place in the search for the subject, and its score there.
    pub by_subject: Option<(usize, f32)>,
    /// The same, for the question as it was put.
    pub by_question: Option<(usize, f32)>,
    /// The same, for the question that a follow-up leans on.
    pub by_earlier: Option<(usize, f32)>,
    /// The same, for the searches that its kind calls for.
    pub by_kind: Option<(usize, f32)>,
    /// The same, among the names that better chunks use.
    pub by_name: Option<(usize, f32)>,
    /// The symbol of the question that it defines.
    pub defines: Option<String>,
}

/// In the order of the search for the subject, and then the rest.
pub fn gather(search: &mut Search<impl Host>) -> Result<Vec<Found>, String> {
    let query =
        |text: &str, limit| Query { text: text.to_owned(), limit, per_file: Some(7), ..Query::default() };
    let mut all = Vec::new();
    add(&mut all, search, search.host.find(&query(&search.text, CHUNKS))?, |found| &mut found.by_subject);
    let earlier = &search.earlier;
    if earlier.is_followed() {
        let hits = search.host.find(&query(&earlier.question, QUESTION_CHUNKS))?;
        add(&mut all, search, hits, |found| &mut found.by_earlier);
    }
    if search.text != search.case.question {
        let as_put = format!("{} {}", earlier.question, search.case.question);
        let hits = search.host.find(&query(as_put.trim(), QUESTION_CHUNKS))?;
        add(&mut all, search, hits, |found| &mut found.by_question);
    }

    let mut further = Vec::new();
    if search.reading.asks(QuestionKind::Value) {
        further.push(query(&format!("default {}", search.text), FURTHER_CHUNKS));
    }
    let asks_any =
        |kinds: &[QuestionKind]| kinds.iter().any(|kind| search.kind == *kind || search.reading.asks(*kind));
    if asks_any(&[QuestionKind::Value, QuestionKind::List]) {
        further.push(Query {
            paths: MANIFESTS.map(str::to_owned).into(),
            ..query(&search.text, FURTHER_CHUNKS / 2)
        });
    }
    if asks_any(&[QuestionKind::HowTo, QuestionKind::List, QuestionKind::Value]) {
        further.push(Query {
            languages: PROSE.map(str::to_owned).into(),
            ..query(&search.text, FURTHER_CHUNKS)
        });
    }
    if !search.earlier.entries.is_empty() {
        let paths = search.earlier.entries.iter().take(4).map(|entry| entry.path.clone()).collect();
        further.push(Query { paths, ..query(&search.case.question, FURTHER_CHUNKS) });
    }
    for query in further {
        // A path from an earlier answer may be no valid pattern.
        add(&mut all, search, search.host.find(&query).unwrap_or_default(), |found| &mut found.by_kind);
    }

    let earlier_names =
        search.earlier.entries.iter().skip(search.reading.chosen_entry().unwrap_or(0)).take(1);
    let earlier_names = earlier_names.map(|entry| entry.name.as_str()).filter(|name| !name.is_empty());
    for symbol in search.reading.symbols().into_iter().take(MOST_NAMED_SYMBOLS).chain(earlier_names) {
        for definition in search.host.definitions(symbol, 3)? {
            entry(&mut all, search, definition).defines = Some(symbol.to_owned());
        }
    }
    for name in search.earlier.constants_and_types().take(NAMES_FOLLOWED) {
        for definition in search.host.definitions(name, 1)? {
            entry(&mut all, search, definition);
        }
    }
    for (place, (name, worth)) in names_in(search, &all).into_iter().enumerate() {
        for definition in search.host.definitions(&name, 2)? {
            entry(&mut all, search, definition).by_name.get_or_insert((place, worth));
        }
    }
    if matches!(search.depth, Depth::Brief | Depth::SmallContext) {
        follow_leads(search, &mut all)?;
    }
    Ok(all)
}

/// The identifiers in the best chunks that are most like the question, each with how much. Their definitions often
/// hold the answer, and have too few words to be found by them.
fn names_in(search: &Search<impl Host>, all: &[Found]) -> Vec<(String, f32)> {
    let (topic, weights) = (&search.topic, search.topic.by_rarity());
    let mut names: Vec<(String, f32)> = Vec::new();
    for (place, found) in all.iter().enumerate().take(CHUNKS_WITH_NAMES) {
        for line in found.text.lines.iter().filter(|line| !line.matched.is_empty()) {
            let is_identifier =
                |name: &&str| name.contains('_') || name.chars().skip(1).any(char::is_uppercase);
            for name in shape::names(&line.text)
                .filter(is_identifier)
                .filter(|name| line.defines.as_deref() != Some(name))
            {
                let worth = weights.share(topic.matched(name)) * (0.5 + topic.share_of_name(name))
                    / (1.0 + place as f32 / 8.0);
                match names.iter_mut().find(|(known, _)| known == name) {
                    Some((_, known)) => *known = known.max(worth),
                    None => names.extend((worth > 0.0).then(|| (name.to_owned(), worth))),
                }
            }
        }
    }
    names.sort_by(|a, b| b.1.total_cmp(&a.1));
    names.truncate(NAMES_FOLLOWED);
    names
}

fn add(
    all: &mut Vec<Found>,
    search: &Search<impl Host>,
    hits: Vec<Evidence>,
    how: fn(&mut Found) -> &mut Option<(usize, f32)>,
) {
    for (place, hit) in hits.into_iter().enumerate() {
        let score = hit.score as f32;
        how(entry(all, search, hit)).get_or_insert((place, score));
    }
}

fn entry<'a>(all: &'a mut Vec<Found>, search: &Search<impl Host>, chunk: Evidence) -> &'a mut Found {
    let place = all.iter().position(|found| found.text.evidence.id == chunk.id).unwrap_or(all.len());
    if place == all.len() {
        let text = Text::new(chunk, &search.topic);
        all.push(Found {
            text,
            by_subject: None,
            by_question: None,
            by_earlier: None,
            by_kind: None,
            by_name: None,
            defines: None,
        });
    }
    &mut all[place]
}

/// Tries the other words and the files that the model suggests.
fn follow_leads(search: &mut Search<impl Host>, all: &mut Vec<Found>) -> Result<(), String> {
    let leads = rephrase::leads(search.case, search.host)?;
    for text in leads.searches.into_iter().take(MOST_LEADS) {
        let found = search.host.find(&Query { text, limit: 2, per_file: Some(1), ..Query::default() })?;
        search.choose(&found, "match", "");
        add(all, search, found, |found| &mut found.by_kind);
    }
    for path in leads.paths.iter().take(MOST_LEADS) {
        search.choose_from_file(path, "match", 1)?;
    }
    Ok(())
}
