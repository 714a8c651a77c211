//! When several repositories have the definition or the file that a question names, gathers from each of them.
//!
//! A kind follows one subject, which is in one repository. The analyst adds what the answer lacks of the others.

use inquest_sdk::{Case, Evidence, Host, QuestionKind, Span};

use crate::past::choose_commit;
use crate::search::{Citation, Search, place, request};
use crate::subject::paths_in;

const MOST_NAMES: usize = 3;
const MOST_USERS: usize = 20;
/// `LICENSE` may be `LICENSE.md` in one repository and `LICENSE.txt` in another.
const ENDINGS: [&str; 4] = ["", ".md", ".txt", ".rst"];
/// Of a file, this many lines are followed back.
const FILE_LINES: u32 = 200;
/// Those of the other repositories, which may match by their words, are among them.
const COMMITS_READ: u32 = 10;

/// One repository's own of what was named.
struct Namesake {
    span: Span,
    name: String,
    /// How the map is told of it, if it is a definition.
    place: Option<String>,
}

pub fn gather(search: &mut Search<impl Host>) -> Result<(), String> {
    if search.case.repositories.len() < 2 {
        return Ok(());
    }
    for Namesake { span, name, place } in find(search)? {
        let Some(whole) = search.host.lines(std::slice::from_ref(&span))?.pop().flatten() else { continue };
        search.choose([&whole], "namesake", &name);
        if let Some(place) = place {
            cite_users(search, &span.repository, place)?;
        }
        choose_its_commit(search, &whole)?;
    }
    Ok(())
}

/// Those of the first name or path in the question that more than one repository has.
fn find(search: &Search<impl Host>) -> Result<Vec<Namesake>, String> {
    let repositories = &search.case.repositories;
    for name in search.reading.symbols().into_iter().take(MOST_NAMES) {
        let requests = Vec::from_iter(repositories.iter().map(|it| request("find", it, name.to_owned())));
        let found = Vec::from_iter(search.ask_map(&requests)?.into_iter().flatten().filter_map(|listing| {
            let it = listing.target?;
            let place = Some(place(&it));
            let span = Span {
                repository: listing.repository,
                path: it.path,
                start_line: it.line,
                end_line: it.end_line,
            };
            Some(Namesake { span, name: it.symbol, place })
        }));
        if found.len() > 1 {
            return Ok(found);
        }
    }
    let question = &search.case.question;
    let words = question.split(|c: char| !c.is_alphanumeric());
    let capitals = words.filter(|word| word.len() > 3 && word.chars().all(char::is_uppercase));
    for written in paths_in(question).chain(capitals).take(MOST_NAMES) {
        let path = written.split(':').next().unwrap_or(written);
        let found = files_called(search, path)?;
        if found.len() > 1 {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

/// At most one of each repository.
fn files_called(search: &Search<impl Host>, name: &str) -> Result<Vec<Namesake>, String> {
    let mut spans = Vec::new();
    for repository in &search.case.repositories {
        spans.extend(ENDINGS.map(|ending| Span {
            repository: repository.clone(),
            path: format!("{name}{ending}"),
            start_line: 1,
            end_line: FILE_LINES,
        }));
    }
    let lines = search.host.lines(&spans)?;
    let present = spans.into_iter().zip(lines).filter(|(_, lines)| lines.is_some());
    let mut found =
        Vec::from_iter(present.map(|(span, _)| Namesake { span, name: name.to_owned(), place: None }));
    found.dedup_by(|a, b| a.span.repository == b.span.repository);
    Ok(found)
}

fn cite_users(search: &mut Search<impl Host>, repository: &str, place: String) -> Result<(), String> {
    let query = match search.kind {
        QuestionKind::Callers => "callers",
        QuestionKind::Tested => "tests",
        QuestionKind::Implementers => "implementers",
        QuestionKind::Impact => "impact",
        _ => return Ok(()),
    };
    let listing = search.ask_map_once(request(query, repository, place))?.unwrap_or_default();
    if listing.resolved as usize > MOST_USERS {
        search.note_gap(format!(
            "{repository} has {} such lines. Ask it alone to see them all.",
            listing.resolved
        ));
    }
    let resolved = listing.edges.iter().filter(|edge| edge.is_resolved).take(MOST_USERS);
    let cite = |edge: &inquest_sdk::map::Edge| {
        Citation::line(repository, &edge.path, edge.line, "namesake-use", &edge.to.symbol)
    };
    search.cite(resolved.map(cite).collect())
}

fn choose_its_commit(search: &mut Search<impl Host>, evidence: &Evidence) -> Result<(), String> {
    if !search.case.granted("history") {
        return Ok(());
    }
    let history = search.host.explain(&search.text, std::slice::from_ref(&evidence.id), COMMITS_READ)?;
    if let Some(commit) = history.commits.iter().find(|commit| commit.repository == evidence.repository) {
        choose_commit(search, commit, "namesake-history", "");
    }
    Ok(())
}
