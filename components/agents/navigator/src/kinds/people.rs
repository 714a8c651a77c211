//! "Who wrote the coupons?" and "who knows the cart best?".

use inquest_sdk::history::{Authorship, Person};
use inquest_sdk::{Case, Evidence, Host, Past};

use super::change;
use crate::past::{Matter, choose_commit, ids};
use crate::search::Search;

const MOST_PEOPLE: u32 = 5;
/// Of the chunks that the first commit wrote, how many have their lines counted.
const CHUNKS_COUNTED: usize = 4;

pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    if !search.case.granted("history") {
        return Ok(false);
    }
    let past = Past::new(&search.case.question);
    let matter = Matter::find(search, &past)?;
    let has_subject = !matter.text.is_empty() || !matter.paths.is_empty();
    if past.extent().is_some() || (past.asks_for_latest() && past.asks_for_author()) {
        return change::list(search, &past, &matter);
    }
    let mut written = None;
    if has_subject && past.asks_for_author() {
        written = change::event(search, &past, &matter)?;
    }
    let (evidence, paths) = match (named_lines(search, &past)?.or(matter.definition.clone()), written) {
        (Some(lines), _) => (vec![lines], Vec::new()),
        _ if matter.text.is_empty() => (Vec::new(), matter.paths.clone()),
        // What is gone has no lines left to count.
        (None, Some(written)) if written.is_empty() => return Ok(true),
        (None, Some(written)) => (written.into_iter().take(CHUNKS_COUNTED).collect(), Vec::new()),
        (None, None) => match best_file(search, &matter) {
            Some(path) => (Vec::new(), vec![path]),
            None => return Ok(false),
        },
    };
    search.achieved("subject_resolved", matter.text.is_empty() || matter.definition.is_some());
    let authorship = search.host.people(&ids(&evidence), &paths, MOST_PEOPLE)?;
    choose_people(search, &authorship, &describe(&evidence, &paths));
    search.choose(evidence.iter().chain(&matter.evidence).take(2), "match", "");
    Ok(true)
}

/// Among the best matches, a source file that is named for the matter, or else the first.
fn best_file(search: &Search<impl Host>, matter: &Matter) -> Option<String> {
    let weights = search.topic.of_words(&matter.text);
    let in_path = |it: &Evidence| weights.share(search.topic.matched(&it.path));
    let sources = matter.evidence.iter().filter(|it| it.purpose == "source");
    let best = sources.rev().max_by(|a, b| in_path(a).total_cmp(&in_path(b)));
    best.or(matter.evidence.first()).map(|it| it.path.clone())
}

fn named_lines(search: &Search<impl Host>, past: &Past) -> Result<Option<Evidence>, String> {
    let Some(lines) = past.lines() else { return Ok(None) };
    let span = inquest_sdk::Span {
        repository: String::new(),
        path: lines.path,
        start_line: lines.start,
        end_line: lines.end,
    };
    Ok(search.host.lines(&[span])?.pop().flatten())
}

fn describe(evidence: &[Evidence], paths: &[String]) -> String {
    match evidence {
        [] if paths.is_empty() => "this repository".to_owned(),
        [] => paths.join(" and "),
        [only] if !only.name.is_empty() => format!("`{}` in {}", only.name, only.path),
        [first, ..] => format!("this code in {}", first.path),
    }
}

fn choose_people(search: &mut Search<impl Host>, authorship: &Authorship, subject: &str) {
    search.findings.gaps.extend(authorship.gaps.iter().cloned());
    search.achieved("people_found", !authorship.ranked.is_empty());
    let Some(first) = authorship.ranked.first() else { return };
    let share = |own: u32, all: u32| own as f32 / all.max(1) as f32;
    search.achieved(
        "share_of_first_person",
        share(first.lines, authorship.lines).max(share(first.commits, authorship.commits)),
    );
    choose_commit(search, &first.latest, "known", subject);
    choose_commit(search, &first.latest, "head-count", &authorship.people.to_string());
    authorship.owners.iter().for_each(|owner| choose_commit(search, &first.latest, "owner", owner));
    for person in &authorship.ranked {
        choose_commit(search, &person.latest, "person", &person.name);
        choose_commit(search, &person.latest, "record", &record(person, authorship));
        choose_commit(search, &person.latest, "tally", &tally(person, authorship));
    }
}

fn record(Person { lines, commits, recent_commits, since, latest, .. }: &Person, all: &Authorship) -> String {
    let wrote = if all.lines > 0 { format!("{lines} of {} lines, ", all.lines) } else { String::new() };
    let until = format!("{:.10}", latest.timestamp);
    let period = if *since == until { format!("on {until}") } else { format!("from {since} to {until}") };
    let recent =
        if *recent_commits > 0 { format!(", {recent_commits} in the last year") } else { String::new() };
    format!("{wrote}{commits} of {} commits {period}{recent}", all.commits)
}

/// The same as figures, for the reply's `people`.
fn tally(Person { name, lines, commits, since, .. }: &Person, all: &Authorship) -> String {
    format!("{lines} {} {commits} {} {since} {name}", all.lines, all.commits)
}
