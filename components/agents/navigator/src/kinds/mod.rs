//! How each kind of question gathers its evidence, in a file named for it.

mod change;
mod definition;
mod explain;
mod flow;
mod howto;
mod issue;
mod list;
mod overview;
mod people;
mod relations;
mod value;
mod where_;
mod why;

use inquest_sdk::{Case, Host, QuestionKind};

use crate::commits;
use crate::passages::Ranking;
use crate::search::Search;

/// For a preset that does not set `results`.
const DEFAULT_RESULTS: u32 = 8;
const EVEN_CHANCE: f32 = 0.5;
const GOOD_CHANCE: f32 = 0.7;
const CHUNKS_FOLLOWED_BACK: usize = 3;

pub fn gather(search: &mut Search<impl Host>) -> Result<(), String> {
    if gather_by_name(search)? {
        return Ok(());
    }
    // Its kind found nothing to start from, so it is answered as the likeliest of the kinds that need only words.
    let by_words = [
        QuestionKind::Flow,
        QuestionKind::Where,
        QuestionKind::Value,
        QuestionKind::List,
        QuestionKind::HowTo,
        QuestionKind::Explain,
        QuestionKind::Issue,
    ];
    let mut kinds = search.reading.kinds().iter().map(|(kind, _)| *kind);
    search.kind = kinds.find(|kind| by_words.contains(kind)).unwrap_or(QuestionKind::Explain);

    if search.reading.is_long() && search.kind != QuestionKind::Issue {
        search.kind = QuestionKind::Explain;
    }

    if search.kind != search.reading.kind() && relations::gather_labelled(search)? {
        search.achieved("as_uses", true);
        return Ok(());
    }

    let ranking = Ranking::new(search)?;
    match search.kind {
        QuestionKind::Flow => flow::gather(search, &ranking)?,
        QuestionKind::Where => where_::gather(search, &ranking)?,
        QuestionKind::Value => value::gather(search, &ranking)?,
        QuestionKind::List => list::gather(search, &ranking)?,
        QuestionKind::HowTo => howto::gather(search, &ranking)?,
        QuestionKind::Issue => issue::gather(search, &ranking)?,
        _ if search.reading.is_long() => issue::gather(search, &ranking)?,
        _ => explain::gather(search, &ranking)?,
    }
    search.achieved(&format!("as_{}", search.kind.name()), true);
    add_context(search, &ranking)
}

/// The kinds that start from a name, a path or the history. Returns whether they found it.
fn gather_by_name(search: &mut Search<impl Host>) -> Result<bool, String> {
    if change::names_commits(search) && change::gather(search)? {
        search.achieved("as_change", true);
        return Ok(true);
    }
    if relations::KINDS.contains(&search.kind) && !is_surely_about_a_name(search) {
        return Ok(false);
    }
    let is_gathered = match search.kind {
        QuestionKind::Overview => overview::gather(search)?,
        QuestionKind::Why => why::gather(search)?,
        QuestionKind::Change => change::gather(search)?,
        QuestionKind::People => people::gather(search)?,
        kind if relations::KINDS.contains(&kind) => relations::gather(search)?,
        _ => relations::gather_labelled(search)? || definition::gather(search)?,
    };
    if is_gathered {
        search.achieved(&format!("as_{}", search.kind.name()), true);
    }
    Ok(is_gathered)
}

/// The more that a question says beside a name, the surer its kind must be for the map alone to answer it.
fn is_surely_about_a_name(search: &Search<impl Host>) -> bool {
    let subject = search.reading.subject();
    let least_chance = match (subject.split_whitespace().count(), search.reading.symbols().is_empty()) {
        (0, _) | (1 | 2, false) => 0.0,
        (1, true) | (_, false) => EVEN_CHANCE,
        (_, true) => GOOD_CHANCE,
    };
    search.reading.chance_of(search.kind) >= least_chance
}

/// The whole chunks that hold the best lines or match best, which a model reads, and the commits behind them.
fn add_context(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let limit = search.case.count_setting("results", DEFAULT_RESULTS) as usize;
    let mut chunks: Vec<usize> = Vec::new();
    for chunk in ranking.lines.iter().take(limit).map(|line| line.chunk).chain(0..ranking.chunks.len()) {
        chunks.extend(Some(chunk).filter(|chunk| chunks.len() < limit && !chunks.contains(chunk)));
    }
    let chunks = Vec::from_iter(chunks.into_iter().map(|chunk| ranking.evidence(chunk).clone()));
    search.choose(&chunks, "match", "");
    commits::choose(search, &chunks[..chunks.len().min(CHUNKS_FOLLOWED_BACK)])
}
