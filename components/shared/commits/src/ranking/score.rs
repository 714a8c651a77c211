//! Makes the shortlist, and scores it.

use std::collections::{BTreeSet, HashMap, HashSet};

use inquest_contract::history::Event;
use inquest_question::Reading;

use super::candidates::{Candidate, Candidates};
use super::patch_signals::PatchSignals;
use super::terms::WeightedTerms;
use super::vanished;
use super::weights::WEIGHTS;
use crate::index::{Entry, Log};
use crate::message::{self, Announcement};
use crate::patch::FilePatch;
use crate::reader::{Picked, Reader};
use crate::span::Span;
use crate::{Error, paths, text};

/// How many commits the shortlist takes by their rough score, and then by each single signal.
const BEST_OVERALL: usize = 14;
const BEST_OF_EACH: usize = 4;
/// The patch of a commit that changed more files is not read.
const MOST_FILES_OF_PATCH: usize = 80;
/// Assumed of a commit whose edits to the evidence's files were not looked at.
const USUAL_EDIT: usize = 20;
/// A commit whose message has less of the question than this is ranked by its lines alone.
const LEAST_IN_MESSAGE: f64 = 0.2;
const MOST_FILES_OF_ADJUSTMENT: usize = 5;

type Signals = Vec<(&'static str, f64)>;

/// A commit of the shortlist.
struct Listed<'a> {
    commit: usize,
    entry: &'a Entry,
    candidate: &'a Candidate,
    patch: PatchSignals<'a>,
}

/// The best first. Beyond the shortlist they come by their rough score, and have a chance of 0.
pub fn rank(
    reader: &Reader,
    question: &Reading,
    event: Event,
    spans: &[Span],
    found: &mut Candidates,
    limit: usize,
) -> Result<Vec<Picked>, Error> {
    let log = reader.log()?;
    let mut seen = HashSet::new();
    let mut by_rough_score: Vec<(f64, usize)> = Vec::new();
    for (&commit, candidate) in &found.all {
        let entry = &log.entries[commit];
        // Lines may have been written before the folder had its present name.
        let is_ours = !candidate.spans.is_empty() || reader.is_ours(log, entry);
        if is_ours && !reader.is_ignored(entry) {
            by_rough_score.push((rough_score(log, commit, candidate, &found.terms), commit));
        }
    }
    by_rough_score.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut order: Vec<usize> = by_rough_score.into_iter().map(|(_, commit)| commit).collect();
    // A cherry-pick and its original would otherwise split one commit's score.
    order.retain(|&commit| seen.insert((&log.entries[commit].timestamp, &log.entries[commit].subject)));

    let names: Vec<&str> =
        question.symbols().into_iter().filter_map(|it| it.rsplit(['.', ':']).next()).collect();
    let mut shortlist = shortlist(&order, found, event);
    let mut patches = read_patches(reader, log, &shortlist);
    for commit in writers_of_vanished_name(reader, &names, event, spans, &patches)? {
        found.all.entry(commit).or_default();
        if shortlist.insert(commit) {
            patches.extend(read_patches(reader, log, &BTreeSet::from([commit])));
        }
    }
    let mut listed = Vec::new();
    for &commit in &shortlist {
        let entry = &log.entries[commit];
        let patch = patches.get(&entry.hash).map_or(&[][..], Vec::as_slice);
        let patch = PatchSignals::measure(patch, &mut found.terms, &names);
        listed.push(Listed { commit, entry, candidate: &found.all[&commit], patch });
    }

    let mut ranked = chances(log, &listed, found, event);
    if event == Event::Decided {
        put_standing_decision_first(log, &listed, &mut ranked);
    }
    let others = order.into_iter().filter(|commit| !shortlist.contains(commit)).take(limit);
    ranked.extend(others.map(|commit| Picked {
        commit,
        spans: found.all[&commit].spans.clone(),
        score: 0.0,
    }));
    ranked.truncate(limit);
    Ok(ranked)
}

/// In log-odds. It only has to keep the right commit on the shortlist.
fn rough_score(log: &Log, commit: usize, candidate: &Candidate, terms: &WeightedTerms) -> f64 {
    let entry = &log.entries[commit];
    // A message that says nearly all of the question needs no lines: the code may be gone.
    let authorship = candidate.authorship.max(0.5 * candidate.in_message.powi(3));
    (authorship + 0.01).ln()
        + 3.0 * terms.share(terms.in_message(commit) | candidate.terms_written)
        + candidate.in_message
        + candidate.in_merge
        - 0.5 * (bulk(entry) + edit_size(candidate))
        - f64::from(message::is_maintenance(&entry.subject))
        - 2.0 * f64::from(!changes_code(log, entry))
}

fn bulk(entry: &Entry) -> f64 {
    (entry.changes.len().max(3) as f64 / 3.0).ln()
}

fn edit_size(candidate: &Candidate) -> f64 {
    let edited = if candidate.spans.is_empty() { USUAL_EDIT } else { candidate.edited };
    ((edited + 4) as f64 / (USUAL_EDIT + 4) as f64).ln()
}

fn changes_code(log: &Log, entry: &Entry) -> bool {
    !entry.is_merge() && entry.changes.iter().any(|change| paths::is_code(log.path(change)))
}

fn shortlist(order: &[usize], found: &Candidates, event: Event) -> BTreeSet<usize> {
    let of_file: fn(&Candidate) -> f64 =
        if event == Event::Removed { |it| it.in_deleted_path } else { |it| it.in_created_path };
    let signals: [fn(&Candidate) -> f64; 5] =
        [|it| it.authorship, |it| it.origin, |it| it.in_message, |it| it.named_by_evidence, of_file];
    let mut shortlist: BTreeSet<usize> = order.iter().copied().take(BEST_OVERALL).collect();
    for signal in signals {
        let valued = order.iter().map(|&commit| (signal(&found.all[&commit]), commit));
        let mut best: Vec<(f64, usize)> = valued.filter(|(value, _)| *value > 0.0).collect();
        // Of equals, the oldest is the likeliest to have added something, and the newest to have the last word.
        let by_age = |a: usize, b: usize| if event == Event::Added { b.cmp(&a) } else { a.cmp(&b) };
        best.sort_by(|a, b| b.0.total_cmp(&a.0).then(by_age(a.1, b.1)));
        shortlist.extend(best.into_iter().take(BEST_OF_EACH).map(|(_, commit)| commit));
    }
    shortlist
}

/// Whether its patch is small enough to say anything about it.
pub fn has_readable_patch(log: &Log, entry: &Entry) -> bool {
    entry.changes.len() <= MOST_FILES_OF_PATCH && !log.is_cut_off(entry)
}

fn read_patches(reader: &Reader, log: &Log, commits: &BTreeSet<usize>) -> HashMap<String, Vec<FilePatch>> {
    let entries = commits.iter().map(|&commit| &log.entries[commit]);
    let readable = entries.filter(|entry| has_readable_patch(log, entry));
    reader.source.patches(&Vec::from_iter(readable.map(|entry| entry.hash.as_str())), &reader.deadline)
}

/// Looks further only for a name that neither the evidence nor a patch of the shortlist accounts for.
fn writers_of_vanished_name(
    reader: &Reader,
    names: &[&str],
    event: Event,
    spans: &[Span],
    patches: &HashMap<String, Vec<FilePatch>>,
) -> Result<Vec<usize>, Error> {
    let (mark, opposite) = if event == Event::Removed { ('-', '+') } else { ('+', '-') };
    let is_accounted_for = |name: &str| {
        let has = |patch: &[FilePatch], mark| {
            let code = patch.iter().filter(|file| paths::is_code(file.path()));
            code.flat_map(|file| file.lines_marked(mark)).any(|line| text::has_name(line, name))
        };
        spans.iter().any(|span| paths::is_code(&span.path) && text::has_name(&span.content, name))
            || patches.values().any(|patch| has(patch, mark) && !has(patch, opposite))
    };
    let log = reader.log()?;
    let is_extension = |name: &str| log.paths.iter().any(|path| path.rsplit('.').next() == Some(name));
    let Some(name) = names.iter().find(|name| !is_accounted_for(name) && !is_extension(name)) else {
        return Ok(Vec::new());
    };
    let is_like_evidence =
        |path: &str| spans.iter().any(|span| span.path.rsplit('.').next() == path.rsplit('.').next());
    let mut blobs = reader.source.blobs(&reader.deadline)?;
    // A version that cannot be read ends the search, and the other signals still rank.
    Ok(vanished::writers_of(name, log, &mut blobs, is_like_evidence).unwrap_or_default())
}

fn chances(log: &Log, listed: &[Listed], found: &Candidates, event: Event) -> Vec<Picked> {
    let covered = |it: &Listed| {
        let of_patch =
            if event == Event::Removed { it.patch.removed.best_hunk } else { it.patch.added.best_hunk };
        it.candidate.in_message.max(of_patch)
    };
    let best_coverage = listed.iter().map(covered).fold(0.0, f64::max);
    // The shortlist runs from the newest commit to the oldest.
    let is_strong = |it: &&Listed| covered(it) > best_coverage * 0.8 && changes_code(log, it.entry);
    let strong: Vec<usize> = listed.iter().filter(is_strong).map(|it| it.commit).collect();

    let mut ranked = Vec::new();
    for it in listed {
        let place = strong.iter().position(|commit| *commit == it.commit);
        let mut signals = signals(log, it, &found.terms);
        signals.push(("newest_strong_match", place.map_or(0.0, |place| 1.0 / (place + 1) as f64)));
        signals.push(("oldest_strong_match", place.map_or(0.0, |place| 1.0 / (strong.len() - place) as f64)));
        let score = odds(&it.entry.hash, &signals, event);
        ranked.push(Picked { commit: it.commit, spans: it.candidate.spans.clone(), score });
    }
    let in_evidence = found.terms.share(found.focus.terms);
    let of_none = vec![("none", 1.0), ("none_coverage", best_coverage), ("none_in_evidence", in_evidence)];
    // A commit that brought in or took out the very name is such a commit, whatever its message says.
    let has_name = |Listed { patch: PatchSignals { added, removed }, .. }: &Listed| match event {
        Event::Added => added.names_only_here(removed) >= 1.0,
        Event::Removed => removed.names_only_here(added) >= 1.0,
        Event::Decided => false,
    };
    let none = odds("none", &of_none, event) * f64::from(!listed.iter().any(has_name));
    let total = none + ranked.iter().map(|it| it.score).sum::<f64>();
    ranked.iter_mut().for_each(|it| it.score /= total);
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

fn odds(commit: &str, signals: &Signals, event: Event) -> f64 {
    // `bench/fit_history.py` fits the weights to these lines.
    tracing::trace!(commit, ?event, ?signals, "scored a commit");
    let weight =
        |name: &str| WEIGHTS.iter().find(|(known, _)| *known == name).map_or(0.0, |it| it.1[event as usize]);
    signals.iter().map(|(name, value)| weight(name) * value).sum::<f64>().exp()
}

fn signals(log: &Log, Listed { commit, entry, candidate, patch }: &Listed, terms: &WeightedTerms) -> Signals {
    let PatchSignals { added, removed } = patch;
    let in_subject = terms.in_subject(*commit);
    let announcement = message::announcement(&entry.subject);
    let growth = (added.lines.len() as f64 - removed.lines.len() as f64)
        / (added.lines.len() + removed.lines.len() + 2) as f64;
    vec![
        ("log_authorship", (candidate.authorship * 100.0).ln_1p() / 4.6),
        ("authorship", candidate.authorship),
        ("standing", candidate.standing),
        ("origin", candidate.origin),
        ("share_of_lines", candidate.share_of_lines.sqrt()),
        ("rank_of_evidence", candidate.spans.first().map_or(0.0, |at| 1.0 / (at + 1) as f64)),
        ("named_by_evidence", candidate.named_by_evidence),
        ("in_message_or_lines", terms.share(terms.in_message(*commit) | candidate.terms_written)),
        ("in_message_or_patch", terms.share(terms.in_message(*commit) | added.terms | removed.terms)),
        ("in_message", candidate.in_message),
        ("in_subject", terms.share(in_subject)),
        (
            "share_of_subject",
            (f64::from(in_subject.count_ones()) / (entry.subject_terms + 1) as f64).min(1.0),
        ),
        ("in_merge", candidate.in_merge),
        ("in_changed_path", candidate.in_changed_path),
        ("in_created_path", candidate.in_created_path),
        ("in_deleted_path", candidate.in_deleted_path),
        ("in_added_line", added.best_line),
        ("in_added_hunk", added.best_hunk),
        ("in_removed_line", removed.best_line),
        ("in_removed_hunk", removed.best_hunk),
        ("in_added_docs_or_tests", added.best_line_elsewhere),
        ("in_removed_docs_or_tests", removed.best_line_elsewhere),
        ("terms_brought_in", terms.share(added.terms & !removed.terms)),
        ("terms_taken_out", terms.share(removed.terms & !added.terms)),
        ("names_brought_in", added.names_only_here(removed)),
        ("names_taken_out", removed.names_only_here(added)),
        ("growth", growth),
        ("size_of_patch", ((added.lines.len() + removed.lines.len()) as f64).ln_1p() / 4.0),
        ("size_of_edit", edit_size(candidate)),
        ("files_changed", bulk(entry)),
        ("length_of_subject", (entry.subject_terms.min(10) as f64).ln_1p()),
        ("says_added", f64::from(announcement == Announcement::Added)),
        ("says_removed", f64::from(message::says_removed(&entry.subject))),
        ("says_fixed", f64::from(announcement == Announcement::Fixed)),
        ("says_maintenance", f64::from(announcement == Announcement::Maintenance)),
        ("changes_no_code", f64::from(!changes_code(log, entry))),
    ]
}

/// While a later commit undid the first one, or adjusted the line for which it is first, that later one takes its
/// place and its chance.
fn put_standing_decision_first(log: &Log, listed: &[Listed], ranked: &mut Vec<Picked>) {
    let of = |commit: usize| listed.iter().find(|it| it.commit == commit);
    while let Some(first) = ranked.first().map(|it| it.commit) {
        let reverts_it = |entry: &Entry| entry.reverts.is_some_and(|id| log.with_id(id) == Some(first));
        let by_patch = || {
            // Its lines may only have been laid out anew, and then its words are still there.
            let earlier = of(first).filter(|it| it.candidate.standing <= it.candidate.authorship * 0.5)?;
            let is_decision = |it: &&Listed| it.commit < first && !message::is_maintenance(&it.entry.subject);
            listed.iter().filter(is_decision).find(|it| it.patch.undoes(&earlier.patch)).map(|it| it.commit)
        };
        let stands = of(first).is_some_and(|it| it.candidate.standing > 0.5);
        let revert = log.entries[..first].iter().position(reverts_it).filter(|_| !stands);
        let by_line = || {
            let earlier = of(first).map(|it| it.candidate).filter(|it| it.in_message < LEAST_IN_MESSAGE)?;
            let adjusts_it = |Listed { commit, entry, candidate, .. }: &&Listed| {
                let rewords_line =
                    candidate.line == earlier.line && candidate.standing > 0.0 && candidate.origin == 0.0;
                let is_small =
                    candidate.edited <= USUAL_EDIT && entry.changes.len() <= MOST_FILES_OF_ADJUSTMENT;
                let moves_nothing = entry.changes.iter().all(|change| change.old.is_some());
                *commit < first
                    && rewords_line
                    && is_small
                    && moves_nothing
                    && !message::is_maintenance(&entry.subject)
            };
            listed.iter().find(adjusts_it).map(|it| it.commit)
        };
        let Some(later) = revert.or_else(by_patch).or_else(by_line) else { return };
        let known = ranked.iter().position(|it| it.commit == later).map(|at| ranked.remove(at));
        let mut later = known.unwrap_or_else(|| Picked::plain(later));
        later.score += std::mem::take(&mut ranked[0].score);
        ranked.insert(0, later);
    }
}
