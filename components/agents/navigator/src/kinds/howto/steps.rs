//! Cites what the docs say, the precedent, each place that names it, and the commit that added it.

use inquest_sdk::map::Definition;
use inquest_sdk::{Case, Host, Span};

use super::precedent::{self, Precedent};
use crate::passages::Ranking;
use crate::search::{Citation, Search};

const PLACES: usize = 6;
const LINES: usize = 42;
const MOST_FILES_NAMED: usize = 8;
/// How much of a folder's README is shown.
const README_LINES: u32 = 6;
/// A passage with this chance comes before the precedent.
const LEAST_CHANCE_TO_LEAD: f32 = 0.35;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let precedent = precedent::find(search, ranking)?;
    search.achieved("precedent_found", precedent.is_some());
    let Some(Precedent { repository, name, base, own, readme, mentions }) = precedent else {
        return ranking.answer(search, PLACES, LINES).map(drop);
    };
    search.achieved("registration_found", mentions.iter().any(|it| it.reason == "registered"));
    let mut citations = Vec::from_iter(
        own.iter().map(|own| Citation::line(&repository, &own.path, own.line, "precedent", &name)),
    );
    citations.extend(base.iter().map(|base| Citation::of(&repository, base, "base")));
    citations.extend(mentions);
    citations.extend(readme.map(|path| Citation {
        span: Span { repository: repository.clone(), path, start_line: 1, end_line: README_LINES },
        reason: "described",
        subject: String::new(),
    }));
    let taken: u32 = citations.iter().map(|it| it.span.end_line - it.span.start_line + 1).sum();
    let room = LINES.saturating_sub(taken as usize);
    let best = ranking.passages(1, room, |_| true);
    if best.first().is_none_or(|best| best.chance < LEAST_CHANCE_TO_LEAD) {
        search.cite(std::mem::take(&mut citations))?;
    }
    ranking.answer(search, PLACES - 1, room)?;
    search.cite(citations)?;
    own.map_or(Ok(()), |own| note_first_commit(search, &repository, &own))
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
