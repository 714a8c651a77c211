//! Looks things up in the history: lists of commits, the commits and people behind lines, and diffs.

use inquest_sdk::history::{Authorship, Bounds, Change, Event, Extent, Person, Story};
use inquest_sdk::{Evidence, Host, Query, clip};

use super::look_up::{Item, LookUp};
use super::place::Place;
use super::source::paths;
use crate::search::Search;

const LISTED: u32 = 30;
const ABOUT_TOPIC: u32 = 10;
const OF_STORY: u32 = 4;
const PEOPLE: u32 = 4;
const FILES_OF_DIFF: u32 = 12;
/// How many characters of a message's body are shown: of a commit that was asked for, and of the likeliest few.
pub const WHOLE_BODY: usize = 2_000;
pub const START_OF_BODY: usize = 400;
const WITH_BODIES: usize = 3;

pub fn log(
    search: &Search<impl Host>,
    text: &str,
    path: &str,
    range: &str,
    event: &str,
) -> Result<LookUp, String> {
    let paths = paths(search, path);
    let event =
        [("added", Event::Added), ("removed", Event::Removed)].into_iter().find(|(name, _)| *name == event);
    if let Some((_, event)) = event.filter(|_| !text.is_empty() && range.is_empty()) {
        let code = search.host.find(&Query { text: text.to_owned(), limit: 4, paths, ..Query::default() })?;
        let ids = Vec::from_iter(code.into_iter().map(|evidence| evidence.id));
        return Ok(of_story(search.host.trace(text, &ids, event, OF_STORY)?));
    }
    let limit = if text.is_empty() { LISTED } else { ABOUT_TOPIC };
    let list = search.host.changes(&extent(range), text, &[], &paths, limit)?;
    let total = list.total as usize + usize::from(list.principal.is_some());
    let mut items = Vec::from_iter(list.principal.map(|change| commit(change, WHOLE_BODY)));
    for (place, change) in list.changes.into_iter().enumerate() {
        items.push(commit(change, if !text.is_empty() && place < WITH_BODIES { START_OF_BODY } else { 0 }));
    }
    let mut look_up = LookUp::of(items, total, format!("commits {}", list.description).trim_end());
    look_up.summary = (!list.discussions.is_empty()).then(|| look_up.summary());
    look_up.items.extend(list.discussions.into_iter().map(Item::Text));
    Ok(LookUp { gaps: list.gaps, ..look_up })
}

fn extent(range: &str) -> Extent {
    let is_date = |text: &str| text.len() == 10 && text.split('-').map(str::len).eq([4, 2, 2]);
    if let Some((start, end)) = range.split_once("..") {
        let end = end.trim_start_matches('.');
        let bound = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let bounds = Bounds { start: bound(start), end: bound(end) };
        return if is_date(start) || is_date(end) { Extent::Dates(bounds) } else { Extent::Between(bounds) };
    }
    let is_hash = range.len() >= 7 && range.bytes().all(|byte| byte.is_ascii_hexdigit());
    match range.trim_start_matches('#').parse() {
        _ if range.is_empty() => Extent::All,
        Ok(number) if range.starts_with('#') => Extent::PullRequest(number),
        _ if is_hash || range.starts_with("HEAD") => Extent::OneCommit(range.to_owned()),
        _ => Extent::Release(range.to_owned()),
    }
}

fn commit(Change { mut commit, author, release, tickets, symbols, .. }: Change, body: usize) -> Item {
    let mut notes = Vec::from_iter(release.map(|release| format!("first in {release}")));
    notes.extend(tickets.into_iter().map(|ticket| ticket.name).filter(|name| !commit.message.contains(name)));
    if body == WHOLE_BODY {
        notes.push(format!(
            "changes {}",
            clip(&[commit.files_changed.clone(), symbols].concat().join(", "), 400)
        ));
    }
    commit.author = author;
    Item::Commit { commit, note: notes.join("; "), body }
}

fn of_story(Story { changes, merge, timeline, discussions, gaps, .. }: Story) -> LookUp {
    let summary = Some(format!("the likeliest {} commits", changes.len()));
    let mut items =
        Vec::from_iter(changes.into_iter().chain(merge).map(|change| commit(change, START_OF_BODY)));
    let is_changed = timeline.len() > 1;
    for version in timeline.into_iter().filter(|_| is_changed) {
        add_commit(
            &mut items,
            Item::Commit { note: line_note(&version.text), commit: version.commit, body: 0 },
        );
    }
    items.extend(discussions.into_iter().map(Item::Text));
    LookUp { items, summary, gaps, ..LookUp::default() }
}

/// The line is in backticks, which keeps it from a names-only stage.
pub fn line_note(line: &str) -> String {
    format!("made the line `{}`", clip(line.trim(), 120).replace('`', "'"))
}

/// A commit that is listed already only gains the note.
fn add_commit(items: &mut Vec<Item>, new: Item) {
    for item in items.iter_mut() {
        if let (Item::Commit { commit, note, .. }, Item::Commit { commit: same, note: more, .. }) =
            (item, &new)
            && commit.id == same.id
        {
            *note = format!("{note}; {more}").trim_start_matches("; ").to_owned();
            return;
        }
    }
    items.push(new);
}

pub fn blame(search: &Search<impl Host>, target: &str) -> Result<LookUp, String> {
    let lines = match Place::find(search, target) {
        Ok(place) if !place.is_whole_file => search.host.lines(&[place.span])?.pop().flatten(),
        _ => None,
    };
    let Some(Evidence { id, content, .. }) = lines else {
        let authorship = search.host.people(&[], &paths(search, target), PEOPLE)?;
        let mut look_up = LookUp::of(people(&authorship, target), authorship.people as usize, "people");
        look_up.gaps = authorship.gaps;
        look_up.gaps.extend(authorship.owners.iter().map(|owner| format!("CODEOWNERS names {owner}")));
        return Ok(look_up);
    };
    let ids = [id];
    let text = format!("{} {}", search.text, clip(content.as_deref().unwrap_or_default(), 300));
    let mut look_up = of_story(search.host.trace(&text, &ids, Event::Decided, OF_STORY)?);
    for person in people(&search.host.people(&ids, &[], PEOPLE)?, "these lines") {
        add_commit(&mut look_up.items, person);
    }
    Ok(look_up)
}

/// Each person's latest commit, with their share of the work.
fn people(all: &Authorship, target: &str) -> Vec<Item> {
    let person = |Person { name, lines, commits, recent_commits, since, latest }: &Person| {
        let wrote =
            if all.lines > 0 { format!("{lines} of {} lines and ", all.lines) } else { String::new() };
        let note = format!(
            "latest of {name}, who has {wrote}{commits} of {} commits of {target} since {since}, {recent_commits} in the last year",
            all.commits
        );
        Item::Commit { commit: latest.clone(), note, body: 0 }
    };
    all.ranked.iter().map(person).collect()
}

pub fn diff(search: &Search<impl Host>, revisions: &str, path: &str) -> Result<LookUp, String> {
    let patch = search.host.diff(revisions, &paths(search, path), FILES_OF_DIFF)?;
    let mut items = Vec::new();
    // A claim on a diff cites its commit, which has to be known for that.
    if let Some(first) = patch.diffs.first() {
        let list = search.host.changes(&Extent::OneCommit(first.name.clone()), "", &[], &[], 1)?;
        items.extend(
            list.principal
                .map(|change| commit(change, if revisions.contains("..") { 0 } else { WHOLE_BODY })),
        );
    }
    let total = patch.files as usize + items.len();
    let counts = if items.is_empty() {
        "files, of those that the index has"
    } else {
        "entries: a commit and its files"
    };
    items.extend(patch.diffs.into_iter().map(Item::Text));
    Ok(LookUp::of(items, total, counts))
}
