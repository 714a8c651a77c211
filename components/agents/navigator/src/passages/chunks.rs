//! Gathers the chunks whose lines are worth a look.

use inquest_sdk::{Case, Evidence, Host, Query, QuestionKind};

use crate::rephrase;
use crate::search::Search;
use crate::text::Text;

const CHUNKS: u32 = 24;
/// Of each further search.
const FURTHER_CHUNKS: u32 = 8;
const MOST_NAMED_SYMBOLS: usize = 3;
/// Of the model's other searches, and of its paths.
const MOST_LEADS: usize = 2;
const PROSE: [&str; 4] = ["markdown", "rst", "asciidoc", "text"];

/// A chunk, and how it was found.
pub struct Found {
    pub text: Text,
    /// Its place in the search for the subject, and its score there.
    pub by_subject: Option<(usize, f32)>,
    /// The same, for the question as it was put.
    pub by_question: Option<(usize, f32)>,
    /// The same, for the searches that its kind calls for.
    pub by_kind: Option<(usize, f32)>,
    /// The symbol of the question that it defines.
    pub defines: Option<String>,
}

/// In the order of the search for the subject, and then the rest.
pub fn gather(search: &mut Search<impl Host>) -> Result<Vec<Found>, String> {
    let query =
        |text: &str, limit| Query { text: text.to_owned(), limit, per_file: Some(5), ..Query::default() };
    let mut all = Vec::new();
    add(&mut all, search, search.host.find(&query(&search.text, CHUNKS))?, |found| &mut found.by_subject);
    if search.text != search.case.question && search.earlier.0.is_empty() {
        let hits = search.host.find(&query(&search.case.question, FURTHER_CHUNKS))?;
        add(&mut all, search, hits, |found| &mut found.by_question);
    }

    let mut further = Vec::new();
    if search.reading.asks(QuestionKind::Value) {
        further.push(query(&format!("default {}", search.text), FURTHER_CHUNKS));
    }
    if search.reading.asks(QuestionKind::HowTo) || search.reading.asks(QuestionKind::List) {
        further.push(Query {
            languages: PROSE.map(str::to_owned).into(),
            ..query(&search.text, FURTHER_CHUNKS)
        });
    }
    if !search.earlier.0.is_empty() {
        let paths = search.earlier.0.iter().take(4).map(|entry| entry.path.clone()).collect();
        further.push(Query { paths, ..query(&search.case.question, FURTHER_CHUNKS) });
        further.push(query(&search.case.question, FURTHER_CHUNKS));
    }
    for query in further {
        // A path from an earlier answer may be no valid pattern.
        add(&mut all, search, search.host.find(&query).unwrap_or_default(), |found| &mut found.by_kind);
    }

    let earlier_names = search.earlier.0.iter().skip(search.reading.chosen_entry().unwrap_or(0)).take(1);
    let earlier_names = earlier_names.map(|entry| entry.name.as_str()).filter(|name| !name.is_empty());
    for symbol in search.reading.symbols().into_iter().take(MOST_NAMED_SYMBOLS).chain(earlier_names) {
        for definition in search.host.definitions(symbol, 3)? {
            entry(&mut all, search, definition).defines = Some(symbol.to_owned());
        }
    }
    if search.case.granted("model") {
        follow_leads(search, &mut all)?;
    }
    Ok(all)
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
        all.push(Found { text, by_subject: None, by_question: None, by_kind: None, defines: None });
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
