//! Adds commits to the findings, with what the analyst needs to present them.
//!
//! A passage is passed on as its place in the message, `START-END` in bytes, so that no selection holds a quote.

use std::ops::Range;

use inquest_sdk::history::{Change, Story};
use inquest_sdk::{Commit, Depth, Evidence, Host, Selection};

use crate::search::Search;

const MOST_SYMBOLS: usize = 12;

pub fn choose_commit(search: &mut Search<impl Host>, commit: &Commit, reason: &str, subject: &str) {
    if search.depth == Depth::Thorough {
        search.chosen_commits.push(commit.clone());
    }
    let selection =
        Selection { id: commit.id.clone(), reason: reason.to_owned(), subject: subject.to_owned() };
    search.findings.selections.push(selection);
}

fn place(passage: Option<&Range<usize>>) -> String {
    passage.map(|range| format!("{}-{}", range.start, range.end)).unwrap_or_default()
}

/// With no passage, its subject is quoted.
pub fn choose_change(
    search: &mut Search<impl Host>,
    change: &Change,
    reason: &str,
    passage: Option<&Range<usize>>,
) {
    let Change { commit, author, release, tickets, symbols, .. } = change;
    choose_commit(search, commit, reason, &place(passage));
    let alias = if *author == commit.author { String::new() } else { format!(" (as {})", commit.author) };
    choose_commit(search, commit, "author", &format!("{author}{alias}"));
    release.iter().for_each(|release| choose_commit(search, commit, "release", release));
    symbols.iter().take(MOST_SYMBOLS).for_each(|symbol| choose_commit(search, commit, "symbol", symbol));
    for ticket in tickets {
        choose_commit(search, commit, "ticket", ticket.url.as_ref().unwrap_or(&ticket.name));
    }
}

/// Some evidence that is quoted only in part.
pub fn choose_passage(
    search: &mut Search<impl Host>,
    evidence: &Evidence,
    reason: &str,
    passage: &Range<usize>,
) {
    search.choose([evidence], reason, &place(Some(passage)));
}

/// Only if the line was changed after it was written.
pub fn choose_timeline(search: &mut Search<impl Host>, story: &Story) {
    for version in story.timeline.iter().filter(|_| story.timeline.len() > 1) {
        choose_commit(search, &version.commit, "timeline", &version.text);
    }
}

/// Says how sure the commits are, and what could not be read.
pub fn report_story(search: &mut Search<impl Host>, story: &Story, shown: usize) {
    let chances = || story.changes.iter().map(|change| change.commit.score);
    search.achieved("commit_resolved", chances().next().unwrap_or_default());
    search.achieved("commit_among_shown", chances().take(shown).sum::<f64>());
    search.findings.gaps.extend(story.gaps.iter().cloned());
}
