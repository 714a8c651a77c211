//! Picks the commits of an extent that matter most.

use std::collections::HashSet;

use inquest_contract::history::Extent;
use inquest_question::Reading;

use super::relevance::{importance, to_topic};
use crate::commit::Described;
use crate::index::Log;
use crate::message::Announcement;
use crate::ranking::Candidates;
use crate::reader::{Picked, Reader};
use crate::span::Span;
use crate::{Error, paths};

/// A commit is about a topic if it has this relevance, and this share of the best commit's.
const LEAST_RELEVANCE: f64 = 0.35;
const LEAST_SHARE_OF_BEST: f64 = 0.45;
/// With no extent, "recently" is meant: each commit counts for this much of the one after it.
const AGE_DECAY: f64 = 0.85;

/// What the commits are to be about. With no text and no path, anything.
#[derive(Default)]
pub struct Topic<'a> {
    pub text: &'a str,
    /// The code that best matches the text.
    pub spans: &'a [Span],
    /// Files and folders, or the ends of their paths.
    pub paths: &'a [String],
}

pub struct Changes {
    /// Completes "the commits …", as in `between v1.0 and v1.1`.
    pub description: String,
    /// The commit that was named, or that landed the pull request.
    pub principal: Option<Described>,
    /// How many commits are about the topic. Merges are not counted.
    pub total: usize,
    /// Those that matter most, in that order.
    pub commits: Vec<Described>,
}

impl Reader<'_> {
    pub fn changes(&self, named: &Extent, topic: &Topic, limit: usize) -> Result<Changes, Error> {
        let extent = self.extent(named)?;
        let wanted: Vec<String> = extent.principal.iter().chain(&extent.hashes).cloned().collect();
        let of_other_branch;
        let mut log = self.log()?;
        if !wanted.iter().all(|hash| log.with_hash(hash).is_some()) {
            of_other_branch = self.source.log_of(&wanted, &self.deadline.share(0.7))?;
            log = &of_other_branch;
            if !log.complete {
                self.note_gap("Time ran out, so only the newest of these commits were read.");
            }
        }

        let mut commits: Vec<usize> = extent.hashes.iter().filter_map(|hash| log.with_hash(hash)).collect();
        let in_paths = self.paths_within(log, topic.paths);
        commits.retain(|&commit| {
            let entry = &log.entries[commit];
            let is_in_paths =
                topic.paths.is_empty() || entry.changes.iter().any(|it| in_paths.contains(&it.path));
            !entry.is_merge() && is_in_paths && self.is_ours(log, entry)
        });
        let mut picked = self.about(log, commits, topic)?;
        for (age, it) in picked.iter_mut().enumerate() {
            let decay = if *named == Extent::All { AGE_DECAY.powi(age.min(1000) as i32) } else { 1.0 };
            it.score = (it.score * decay * importance(log, &log.entries[it.commit])).min(1.0);
        }
        picked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let total = picked.len();
        if topic.text.is_empty() {
            // Each of them is just what was asked for.
            picked.iter_mut().for_each(|it| it.score = 1.0);
        }
        picked.truncate(limit);

        let principal = extent.principal.and_then(|hash| log.with_hash(&hash));
        picked.splice(..0, principal.map(|commit| Picked { score: 1.0, ..Picked::plain(commit) }));
        let mut commits = self.describe(log, &picked, topic.spans)?;
        for (described, picked) in commits.iter_mut().zip(&picked) {
            let entry = &log.entries[picked.commit];
            let changes_code = entry.changes.iter().any(|change| paths::is_code(log.path(change)));
            if !entry.is_merge() && (!changes_code || log.author(entry).is_bot()) {
                described.announcement = Announcement::Maintenance;
            }
        }
        let principal = principal.map(|_| commits.remove(0));
        Ok(Changes { description: extent.description, principal, total, commits })
    }

    /// The numbers of the log's paths that are in these places, or were until a file moved there.
    pub(crate) fn paths_within(&self, log: &Log, places: &[String]) -> HashSet<u32> {
        let is_within = |path: &str| {
            path.strip_prefix(&self.tree.prefix)
                .is_some_and(|path| places.iter().any(|it| paths::is_within(path, it)))
        };
        let mut within: HashSet<u32> =
            (0..).zip(&log.paths).filter(|(_, path)| is_within(path)).map(|(id, _)| id).collect();
        for entry in log.entries.iter().filter(|entry| !entry.is_merge() && !places.is_empty()) {
            let created: Vec<_> =
                entry.changes.iter().filter(|it| it.old.is_none() && within.contains(&it.path)).collect();
            if created.is_empty() {
                continue;
            }
            let contents: HashSet<_> = created.iter().map(|it| it.new).collect();
            let names: HashSet<_> = created.iter().map(|it| paths::file_name(log.path(it))).collect();
            let deleted = entry.changes.iter().filter(|it| it.new.is_none());
            let moved = deleted
                .filter(|it| contents.contains(&it.old) || names.contains(paths::file_name(log.path(it))));
            within.extend(moved.map(|it| it.path));
        }
        within
    }

    /// Those of the commits that are about the topic's text, in the same order, each with its relevance.
    fn about(&self, log: &Log, commits: Vec<usize>, topic: &Topic) -> Result<Vec<Picked>, Error> {
        if topic.text.trim().is_empty() {
            return Ok(commits
                .into_iter()
                .map(|commit| Picked { score: 1.0, ..Picked::plain(commit) })
                .collect());
        }
        let found =
            Candidates::gather(&Reading::new(topic.text), log, topic.spans, &self.follow(topic.spans)?);
        let in_evidence = found.terms.share(found.focus.terms);
        let best_file = topic
            .spans
            .iter()
            .find(|span| paths::is_code(&span.path))
            .map(|it| self.tree.whole_path(&it.path));
        let judge = |commit: usize| {
            let (entry, candidate) = (&log.entries[commit], found.all.get(&commit));
            let is_in_best_file =
                entry.changes.iter().any(|change| Some(log.path(change)) == best_file.as_deref());
            let spans = candidate.map(|it| it.spans.clone()).unwrap_or_default();
            Picked { commit, spans, score: to_topic(entry, candidate, in_evidence, is_in_best_file) }
        };
        let mut picked: Vec<Picked> = commits.into_iter().map(judge).collect();
        let best = picked.iter().map(|it| it.score).fold(0.0, f64::max);
        // A named path is the topic already, and the text then only decides the order.
        if topic.paths.is_empty() {
            picked.retain(|it| it.score >= LEAST_RELEVANCE.max(best * LEAST_SHARE_OF_BEST));
        } else {
            picked.iter_mut().for_each(|it| it.score = 0.5 + it.score / 2.0);
        }
        Ok(picked)
    }
}
