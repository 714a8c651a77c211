//! The navigator's first round: the best matches, what the question names, its users, and its commits.

use inquest_sdk::{Case, Evidence, Host, Intent, Query, Reading, Selection, short_name};

use crate::search::Search;
use crate::{rephrase, users};

/// Kinds of chunk whose name is nothing that code could call.
const NOT_SYMBOLS: [&str; 5] = ["module", "window", "section", "test", "impl"];
/// For a preset that does not set `results` or `commits`.
const DEFAULT_RESULTS: u32 = 8;
const DEFAULT_COMMITS: u32 = 5;
const MOST_NAMED_SYMBOLS: usize = 3;
/// Of the model's other searches, and of its paths.
const MOST_LEADS: usize = 2;

/// A symbol that the question names, and the chunk that defines it.
struct Named {
    symbol: String,
    definition: Evidence,
}

pub fn first_round(search: &mut Search<impl Host>) -> Result<(), String> {
    let limit = search.case.count_setting("results", DEFAULT_RESULTS);
    let query = Query { text: search.text.clone(), limit, per_file: Some(2), ..Query::default() };
    let matches = search.host.find(&query)?;
    search.choose(&matches, "match", "");
    let named = choose_named_definitions(search)?;
    if search.case.granted("model") {
        follow_leads(search)?;
    }
    if let Some((definition, symbol)) = main_symbol(search.intent, &named, matches.first()) {
        users::choose(search, definition, &symbol)?;
    }
    if search.case.granted("history") && !search.findings.selections.is_empty() {
        choose_commits(search)?;
    }
    Ok(())
}

fn choose_named_definitions(search: &mut Search<impl Host>) -> Result<Vec<Named>, String> {
    let text = search.text.clone();
    let mut named = Vec::new();
    for symbol in Reading::new(&text).symbols().into_iter().take(MOST_NAMED_SYMBOLS) {
        // Of several definitions, the one that also matched the question is the one that was meant.
        let place_among_chosen = |definition: &Evidence| {
            search
                .findings
                .selections
                .iter()
                .position(|chosen| chosen.id == definition.id)
                .unwrap_or(usize::MAX)
        };
        if let Some(definition) =
            search.host.definitions(symbol, 4)?.into_iter().min_by_key(place_among_chosen)
        {
            search.choose([&definition], "definition", symbol);
            named.push(Named { symbol: symbol.to_owned(), definition });
        }
    }
    Ok(named)
}

/// Tries the other words and the files that the model suggests.
fn follow_leads(search: &mut Search<impl Host>) -> Result<(), String> {
    let leads = rephrase::leads(search.case, search.host)?;
    for text in leads.searches.into_iter().take(MOST_LEADS) {
        let found = search.host.find(&Query { text, limit: 2, per_file: Some(1), ..Query::default() })?;
        search.choose(&found, "match", "");
    }
    for path in leads.paths.iter().take(MOST_LEADS) {
        search.choose_from_file(path, "match", 1)?;
    }
    Ok(())
}

/// The definition whose callers and tests are worth showing, and its qualified name.
fn main_symbol<'a>(
    intent: Intent,
    named: &'a [Named],
    best_match: Option<&'a Evidence>,
) -> Option<(&'a Evidence, String)> {
    let asks_for_relations = matches!(intent, Intent::Callers | Intent::Callees | Intent::Tests);
    let is_best_match = |named: &Named| best_match.is_some_and(|best| best.id == named.definition.id);
    let Some(Named { symbol, definition }) =
        named.iter().find(|named| asks_for_relations || is_best_match(named))
    else {
        let best = best_match.filter(|best| !NOT_SYMBOLS.contains(&best.kind.as_str()))?;
        return Some((best, best.name.clone()));
    };
    // The symbol may be one of several in its chunk.
    let names_the_chunk = short_name(symbol) == short_name(&definition.name);
    Some((definition, if names_the_chunk { definition.name.clone() } else { symbol.replace("::", ".") }))
}

fn choose_commits(search: &mut Search<impl Host>) -> Result<(), String> {
    // Following lines back takes time, so only a question that wants a reason follows many chunks.
    // They are searched for again, because the first search kept only two from each file.
    let limit = if search.intent == Intent::Why { 8 } else { 3 };
    let followed = search.host.find(&Query { text: search.text.clone(), limit, ..Query::default() })?;
    let ids: Vec<String> = followed.iter().map(|evidence| evidence.id.clone()).collect();
    let history =
        search.host.explain(&search.text, &ids, search.case.count_setting("commits", DEFAULT_COMMITS))?;
    if let Some(best) = history.commits.first() {
        search.choose(followed.iter().find(|evidence| best.touches.contains(&evidence.id)), "match", "");
    }
    for commit in history.commits {
        let selection = Selection { id: commit.id, reason: "history".to_owned(), subject: String::new() };
        search.findings.selections.push(selection);
    }
    search.findings.gaps.extend(history.gaps);
    Ok(())
}
