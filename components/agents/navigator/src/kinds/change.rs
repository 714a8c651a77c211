//! "What changed in the cart since 2.0?", "what did abc1234 do?" and "when were coupons added?".

use inquest_sdk::history::{Change, ChangeList, Event, Extent, Finding, Story};
use inquest_sdk::{Case, Evidence, Host, Past, QuestionKind, Span};

use crate::past::{
    Matter, best_passages, choose_change, choose_commit, choose_passage, choose_timeline, cite_entry,
    cite_release, ids, report_story,
};
use crate::search::{Citation, Search};

/// How many commits are asked for, and how many are shown: of a list, of a list with no bounds, and of one event.
const ASKED_FOR: u32 = 80;
const LISTED: usize = 25;
const RECENT: usize = 10;
const OF_EVENT: usize = 3;
/// A list about a topic that is no longer than this stays in the order of relevance.
const LONGEST_UNGROUPED: usize = 12;
const LEAST_CHANCE: f64 = 0.04;
const GROUPS: [&str; 7] = ["breaking", "added", "removed", "fixed", "changed", "reverted", "maintenance"];
/// Of a definition that a change touches, in a review's evidence.
const MOST_LINES_REVIEWED: u32 = 60;

/// Whether a question is about commits, whatever kind its words suggest.
pub fn names_commits(search: &Search<impl Host>) -> bool {
    let past = Past::new(&search.case.question);
    let names_them = matches!(past.extent(), Some(Extent::OneCommit(_) | Extent::PullRequest(_)));
    !search.reading.has_pasted_text() && (names_them || past.is_about_pending_change())
}

pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    if !search.case.granted("history") {
        return Ok(false);
    }
    let past = Past::new(&search.case.question);
    if past.is_about_pending_change() {
        return pending_change(search);
    }
    let is_one = matches!(past.extent(), Some(Extent::OneCommit(_) | Extent::PullRequest(_)));
    let matter = if is_one { Matter::default() } else { Matter::find(search, &past)? };
    let has_subject = !matter.text.is_empty() || !matter.paths.is_empty();
    let asks_for_event = (past.asks_when() || past.event() != Event::Decided) && !past.asks_for_latest();
    if past.extent().is_none() && has_subject && asks_for_event {
        return Ok(event(search, &past, &matter)?.is_some());
    }
    list(search, &past, &matter)
}

/// Chooses the commit that added, removed or decided something. Returns the evidence that it changed, if there is one.
pub(super) fn event(
    search: &mut Search<impl Host>,
    past: &Past,
    matter: &Matter,
) -> Result<Option<Vec<Evidence>>, String> {
    let (text, mut evidence) = matter.as_one_thing(search);
    let story = search.host.trace(&text, &ids(&evidence), past.event(), OF_EVENT as u32)?;
    report_story(search, &story, OF_EVENT);
    let Some((first, others)) = story.changes.split_first() else { return Ok(None) };
    let reason = ["changed-in", "added-in", "removed-in"][past.event() as usize];
    let passage = explanation(search, first);
    choose_change(search, first, reason, passage.as_ref());
    for other in others.iter().filter(|other| other.commit.score >= LEAST_CHANCE) {
        choose_change(search, other, "related", None);
    }
    story.merge.iter().for_each(|merge| choose_change(search, merge, "merge", None));
    cite_entry(search, &text, |chunk, entry| is_of_story(&story, chunk, entry))?;
    if past.event() == Event::Decided {
        choose_timeline(search, &story);
    }
    if let Some(holder) =
        evidence.iter().find(|it| Some(&it.id) == story.holder.as_ref() && it.purpose != "docs")
    {
        search.cite(vec![Citation::line(&holder.repository, &holder.path, story.line, "code", "")])?;
    }
    evidence.retain(|it| first.commit.touches.contains(&it.id) && it.purpose == "source");
    search.choose(&evidence, "match", "");
    Ok(Some(evidence))
}

/// Whether a changelog's entry belongs to the first commit: by its own lines, its ticket or its release.
fn is_of_story(story: &Story, chunk: &Evidence, entry: &str) -> bool {
    story.changes.iter().take(1).chain(&story.merge).any(|change| {
        let names_ticket =
            change.tickets.iter().any(|ticket| entry.contains(ticket.name.trim_start_matches('#')));
        let is_in_release =
            change.release.as_ref().is_some_and(|it| chunk.name.contains(it.trim_start_matches('v')));
        change.commit.touches.contains(&chunk.id) || names_ticket || is_in_release
    })
}

/// The passage of a commit's body that says the most.
fn explanation(search: &Search<impl Host>, change: &Change) -> Option<std::ops::Range<usize>> {
    let message = &change.commit.message;
    let passages =
        best_passages(message, message.find("\n\n")? + 2, &search.topic, &search.topic.with_absent_words());
    passages.into_iter().next().map(|passage| passage.range)
}

pub(super) fn list(search: &mut Search<impl Host>, past: &Past, matter: &Matter) -> Result<bool, String> {
    let extent = past.extent().unwrap_or(&Extent::All);
    let mut found =
        match search.host.changes(extent, &matter.text, &ids(&matter.evidence), &matter.paths, ASKED_FOR) {
            Ok(found) => found,
            // The question was taken for this kind only because of a word that looks like a hash.
            Err(_) if search.reading.kind() != QuestionKind::Change => return Ok(false),
            Err(why) => ChangeList { gaps: vec![why], ..ChangeList::default() },
        };
    let has_commits = found.principal.is_some() || found.total > 0;
    if !has_commits && found.discussions.is_empty() && !search.reading.asks(QuestionKind::Change) {
        return Ok(false);
    }
    search.findings.gaps.append(&mut found.gaps);
    search.achieved("extent_resolved", has_commits && *extent != Extent::All);
    search.achieved("commit_resolved", found.principal.is_some());
    search.achieved("list_has_topic", !matter.text.is_empty());
    search.achieved("best_commit_relevance", found.changes.first().map_or(0.0, |first| first.commit.score));

    if let Some(principal) = &found.principal {
        let message = &principal.commit.message;
        let body = message.find("\n\n").map(|at| at + 2..message.len());
        choose_change(search, principal, "principal", body.as_ref());
    }
    for discussion in &found.discussions {
        let content = discussion.content.as_deref().unwrap_or_default();
        choose_passage(search, discussion, "discussed", &(0..content.len()));
    }
    let description = describe(&found, matter);
    if !has_commits && !found.description.is_empty() {
        search.note_gap(format!("There is no commit{description}."));
    }
    let shown = shown(&found.changes, past, matter);
    search.achieved("share_of_commits_shown", shown.len() as f32 / found.total.max(1) as f32);
    if let Some(first) = shown.first() {
        choose_commit(search, &first.commit, "total", &found.total.to_string());
        choose_commit(
            search,
            &first.commit,
            if *extent == Extent::All { "recent" } else { "extent" },
            &description,
        );
    }
    for (place, change) in shown.iter().enumerate() {
        let passage = explanation(search, change)
            .filter(|_| shown.len() <= OF_EVENT || (place == 0 && !matter.text.is_empty()));
        // A range's own end is the release that matters, and it may be on a branch that HEAD does not reach.
        let is_bounded = matches!(extent, Extent::Release(_) | Extent::Between(_));
        let change = Change { release: change.release.clone().filter(|_| !is_bounded), ..(*change).clone() };
        choose_change(search, &change, &format!("group-{}", change.group), passage.as_ref());
    }
    match extent {
        Extent::Release(name) if matter.text.is_empty() && matter.paths.is_empty() => {
            let tagged =
                shown.first().and_then(|first| first.release.as_deref()).filter(|_| name.contains(' '));
            cite_release(search, tagged.unwrap_or(name))?;
        }
        _ => search.choose(matter.evidence.iter().take(3), "match", ""),
    }
    Ok(true)
}

/// Completes "the commits", and starts with a space unless it is empty.
fn describe(found: &ChangeList, matter: &Matter) -> String {
    let parts = [
        ("to ", matter.paths.join(" or ")),
        ("about ", matter.text.clone()),
        ("", found.description.clone()),
    ];
    parts.iter().filter(|(_, part)| !part.is_empty()).map(|(word, part)| format!(" {word}{part}")).collect()
}

fn shown<'a>(changes: &'a [Change], past: &Past, matter: &Matter) -> Vec<&'a Change> {
    let mut shown: Vec<&Change> = changes.iter().collect();
    let is_asked_for = |change: &Change| past.group().is_none_or(|group| group == change.group);
    shown.sort_by_key(|change| !is_asked_for(change));
    shown.truncate(if past.extent().is_some() { LISTED } else { RECENT });
    if past.extent().is_some()
        && (shown.len() > LONGEST_UNGROUPED || (matter.text.is_empty() && matter.paths.is_empty()))
    {
        shown.sort_by_key(|change| {
            (!is_asked_for(change), GROUPS.iter().position(|group| *group == change.group))
        });
    }
    shown
}

fn pending_change(search: &mut Search<impl Host>) -> Result<bool, String> {
    let findings = match search.host.review() {
        Ok(findings) => findings,
        Err(why) => vec![Finding { kind: "gap".to_owned(), text: why, ..Finding::default() }],
    };
    let has_changes = findings.iter().any(|finding| finding.kind == "changed");
    search.achieved("extent_resolved", has_changes);
    search.achieved("commit_resolved", has_changes);
    if findings.is_empty() {
        search.note_gap("No definition has changed since the last commit.".to_owned());
    }
    let mut citations = Vec::new();
    for Finding { kind, text, path, line, end_line, commit } in findings {
        let reasons = [
            ("changed", "reviewed"),
            ("left-behind", "left-behind"),
            ("caller", "affected"),
            ("test", "to-run"),
        ];
        match (commit, reasons.iter().find(|(known, _)| *known == kind && line > 0)) {
            (Some(commit), _) => choose_commit(search, &commit, "undone", &text),
            (None, Some((_, reason))) => {
                let span = Span {
                    repository: String::new(),
                    path,
                    start_line: line,
                    end_line: end_line.min(line + MOST_LINES_REVIEWED),
                };
                citations.push(Citation { span, reason, subject: text });
            }
            (None, None) => search.note_gap(format!("{}.", text.trim_end_matches('.'))),
        }
    }
    search.cite(citations)?;
    Ok(true)
}
