//! Turns the evidence that was gathered with no model into the look-up that the model starts from.

use inquest_sdk::{Commit, Evidence, Host, QuestionKind, Selection, clip};

use super::history::{START_OF_BODY, WHOLE_BODY, line_note};
use super::look_up::{Item, LookUp};
use crate::search::Search;

/// In characters: for the passages, and for a list that is itself the answer.
const ROOM: usize = 2_200;
const ROOM_FOR_LIST: usize = 6_000;
/// The best chunk is shown whole, in place of the passages in it, if it has no more lines than this.
const MOST_LINES_OF_BEST: u32 = 30;
const MOST_PLACES: usize = 6;
const WITH_BODIES: usize = 2;

/// The reasons that mark the members of a list from the map.
const OF_MAP: [&str; 5] = ["caller", "use", "callee", "implementer", "test"];
/// What the kinds note of a commit, and how the model is told it.
const NOTES: [(&str, &str); 11] = [
    ("release", "first in "),
    ("timeline", ""),
    ("total", "commits in all: "),
    ("extent", "these are the commits"),
    ("recent", "these are the recent commits"),
    ("person", "latest of "),
    ("record", "who has "),
    ("known", "counted for "),
    ("head-count", "people in all: "),
    ("owner", "CODEOWNERS names "),
    ("undone", ""),
];

pub fn first_evidence(search: &Search<impl Host>) -> LookUp {
    let (evidence, commits) = (&search.chosen_evidence, &search.chosen_commits);
    let selections = &search.findings.selections;
    let is_of_history =
        matches!(search.kind, QuestionKind::Why | QuestionKind::Change | QuestionKind::People);
    let is_from_map = selections.iter().any(|it| it.reason == "subject")
        && selections.iter().any(|it| OF_MAP.contains(&it.reason.as_str()));
    let is_list = is_from_map || matches!(search.kind, QuestionKind::Change | QuestionKind::People);

    let mut candidates = if is_of_history { chosen_commits(selections, commits) } else { Vec::new() };
    let (chunks, mut passages): (Vec<_>, Vec<_>) = selections
        .iter()
        .filter_map(|selection| Some((selection, evidence.iter().find(|it| it.id == selection.id)?)))
        .partition(|(selection, _)| selection.reason == "match");
    let best = passages.first().and_then(|(_, first)| chunks.iter().find(|(_, chunk)| holds(chunk, first)));
    if let Some(best) =
        best.filter(|(_, it)| !is_of_history && it.end_line - it.start_line < MOST_LINES_OF_BEST)
    {
        passages.insert(0, *best);
    }
    let mut taken: Vec<&Evidence> = Vec::new();
    for (selection, passage) in passages {
        if !taken.iter().any(|other| holds(other, passage)) {
            taken.push(passage);
            candidates.push(item(selection, passage));
        }
    }

    let total = candidates.len();
    let mut items = that_fit(search, candidates, if is_list { ROOM_FOR_LIST } else { ROOM });
    if !is_of_history {
        group_by_file(&mut items);
    }
    let summary =
        format!("{} of {total} finds, for a question of the kind `{}`", items.len(), search.kind.name());
    let is_complete = items.len() == total;
    let is_shown =
        |chunk: &Evidence| items.iter().any(|it| matches!(it, Item::Lines(shown, _) if holds(shown, chunk)));
    let places = Vec::from_iter(chunks.iter().filter(|(_, chunk)| !is_shown(chunk)).take(MOST_PLACES));
    items.extend(places.into_iter().map(|(_, chunk)| Item::Place((*chunk).clone())));
    LookUp {
        total: if is_complete { 0 } else { usize::MAX },
        items,
        summary: Some(summary),
        gaps: search.findings.gaps.clone(),
        ..LookUp::default()
    }
}

pub fn holds(outer: &Evidence, inner: &Evidence) -> bool {
    (&outer.repository, &outer.path) == (&inner.repository, &inner.path)
        && outer.start_line <= inner.start_line
        && outer.end_line >= inner.end_line
}

fn item(selection: &Selection, passage: &Evidence) -> Item {
    match selection.reason.as_str() {
        _ if passage.path.contains("://") => Item::Text(passage.clone()),
        "possible" | "may-lead-to" => Item::Lines(passage.clone(), "possible"),
        "part" | "reviewed" | "left-behind" | "affected" | "to-run" => {
            Item::Fact(format!("{}:{} {}", passage.path, passage.start_line, clip(&selection.subject, 200)))
        }
        _ => Item::Lines(passage.clone(), ""),
    }
}

fn chosen_commits(selections: &[Selection], commits: &[Commit]) -> Vec<Item> {
    let mut chosen: Vec<&Commit> = Vec::new();
    for selection in selections.iter().filter(|it| it.reason != "history") {
        chosen.extend(
            commits.iter().find(|it| it.id == selection.id && chosen.iter().all(|other| other.id != it.id)),
        );
    }
    let item = |(place, commit): (usize, &Commit)| {
        let own = || selections.iter().filter(|it| it.id == commit.id);
        let note = |it: &Selection| {
            let (_, words) = NOTES.iter().find(|(reason, _)| *reason == it.reason)?;
            let subject = clip(it.subject.trim_end(), 120);
            Some(if it.reason == "timeline" { line_note(&subject) } else { format!("{words}{subject}") })
        };
        let mut notes = Vec::from_iter(own().filter_map(note));
        notes.dedup();
        let body = match place {
            _ if own().any(|it| it.reason == "principal") => WHOLE_BODY,
            _ if own().any(|it| it.reason == "person" || it.reason.starts_with("group-")) && place > 0 => 0,
            0..WITH_BODIES => START_OF_BODY,
            _ => 0,
        };
        Item::Commit { commit: commit.clone(), note: notes.join("; "), body }
    };
    chosen.into_iter().enumerate().map(item).collect()
}

fn that_fit(search: &Search<impl Host>, candidates: Vec<Item>, mut room: usize) -> Vec<Item> {
    let mut last = None;
    let mut items = Vec::new();
    for item in candidates {
        let size = item.show(search.case, &mut last).len();
        if size <= room || items.is_empty() {
            room = room.saturating_sub(size);
            items.push(item);
        }
    }
    items
}

/// Each file's lines in their order, with the files in the order in which they were first chosen.
fn group_by_file(items: &mut [Item]) {
    let place = |item: &Item| match item {
        Item::Lines(lines, _) => (Some(lines.path.clone()), lines.start_line),
        _ => (None, 0),
    };
    let files = Vec::from_iter(items.iter().map(|item| place(item).0));
    items.sort_by_cached_key(|item| {
        let (file, line) = place(item);
        (files.iter().position(|other| *other == file), line)
    });
}
