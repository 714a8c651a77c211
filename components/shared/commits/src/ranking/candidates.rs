//! Gathers the commits that have anything to do with a question: by its lines, their messages or their files.

use std::collections::{BTreeMap, HashMap};

use inquest_question::Reading;

use super::focus::Focus;
use super::terms::{TermSet, WeightedTerms};
use crate::index::{Log, main_line_merges, term_key};
use crate::revision::{Act, Revision};
use crate::span::Span;
use crate::{paths, text};

/// The share of the question that a message or a file's name needs, if its commit touched none of the evidence.
const LEAST_SHARE: f64 = 0.2;
/// The number of a ticket is read from lines that are at least this likely to be the ones in question.
const LEAST_FOCUS: f64 = 0.1;
/// A number that more messages have than this is no ticket's.
const MOST_MENTIONS: usize = 6;

/// What is known of a commit before its patch is read. Each figure is from 0 to 1.
#[derive(Clone, Default)]
pub struct Candidate {
    /// The spans whose lines it changed.
    pub spans: Vec<usize>,
    /// How many lines it added to their files and removed from them.
    pub edited: usize,
    /// The span and the line that it has most to do with, of those that the question is about.
    pub line: Option<(usize, usize)>,
    /// How much it wrote of that line, weighted by how likely the question is about it.
    pub authorship: f64,
    /// The same, counting only words that are still in the line.
    pub standing: f64,
    /// The same, counting only a line that it was the first to write.
    pub origin: f64,
    /// How much it wrote of all the lines in question.
    pub share_of_lines: f64,
    /// The question's terms among the words that it brought in.
    pub terms_written: TermSet,
    /// How much of the question is in its message, and in that of the merge that brought it in.
    pub in_message: f64,
    pub in_merge: f64,
    /// How much of the question is in the name of a source file that it changed, created or deleted.
    pub in_changed_path: f64,
    pub in_created_path: f64,
    pub in_deleted_path: f64,
    /// How likely the question is about a line that names its ticket, as a changelog's does.
    pub named_by_evidence: f64,
}

pub struct Candidates {
    /// By their index in the log.
    pub all: BTreeMap<usize, Candidate>,
    pub terms: WeightedTerms,
    pub focus: Focus,
}

impl Candidates {
    /// `revisions` has a list for each span.
    pub fn gather(question: &Reading, log: &Log, spans: &[Span], revisions: &[Vec<Revision>]) -> Candidates {
        let mut terms = WeightedTerms::new(question, log);
        let focus = Focus::new(&mut terms, spans);
        let mut found = Candidates { all: BTreeMap::new(), terms, focus };
        for (at, (span, revisions)) in spans.iter().zip(revisions).enumerate() {
            found.add_writers(log, at, span, revisions);
        }
        let merges = main_line_merges(log);
        let named = found.named_by_evidence(log, spans);
        let in_paths: Vec<f64> = log.paths.iter().map(|path| found.share_in_path(path)).collect();
        for (commit, entry) in log.entries.iter().enumerate() {
            let mut candidate = found.all.remove(&commit).unwrap_or_default();
            let merge = merges[commit];
            candidate.in_message = found.terms.share_in_message(commit, entry);
            candidate.in_merge =
                merge.map_or(0.0, |merge| found.terms.share_in_message(merge, &log.entries[merge]));
            let focus_on =
                |commit: Option<usize>| commit.and_then(|it| named.get(&it)).copied().unwrap_or_default();
            candidate.named_by_evidence = focus_on(Some(commit)).max(focus_on(merge));
            for change in entry.changes.iter().filter(|_| !entry.is_merge() && !log.is_cut_off(entry)) {
                let share = in_paths[change.path as usize];
                candidate.in_changed_path = candidate.in_changed_path.max(share);
                match (change.old, change.new) {
                    (None, _) => candidate.in_created_path = candidate.in_created_path.max(share),
                    (_, None) => candidate.in_deleted_path = candidate.in_deleted_path.max(share),
                    _ => {}
                }
            }
            let best_share = candidate.in_message.max(candidate.in_merge).max(candidate.in_changed_path);
            if best_share >= LEAST_SHARE || !candidate.spans.is_empty() || candidate.named_by_evidence > 0.0 {
                found.all.insert(commit, candidate);
            }
        }
        found
    }

    fn share_in_path(&mut self, path: &str) -> f64 {
        // The top folder is often the project's name, which says nothing.
        let near_end = path
            .rmatch_indices('/')
            .nth(1)
            .or(path.match_indices('/').next())
            .map_or(path, |(at, _)| &path[at..]);
        let terms = self.terms.terms_in(near_end);
        if terms != 0 && paths::is_code(path) { self.terms.share(terms) } else { 0.0 }
    }

    fn add_writers(&mut self, log: &Log, at: usize, span: &Span, revisions: &[Revision]) {
        let lines = text::lines(&span.content);
        let all_focus: f64 = self.focus.lines.iter().flatten().sum();
        for revision in revisions {
            let Some(commit) = log.with_hash(&revision.hash) else { continue };
            let candidate = self.all.entry(commit).or_default();
            if candidate.spans.last() != Some(&at) {
                candidate.spans.push(at);
            }
            candidate.edited = candidate.edited.max(revision.edited);
            for change in &revision.line_changes {
                let Some((line, focus)) = lines.get(change.line).zip(self.focus.lines[at].get(change.line))
                else {
                    continue;
                };
                let authorship = focus * f64::from(change.share).sqrt();
                if authorship > candidate.authorship {
                    candidate.authorship = authorship;
                    candidate.line = Some((at, change.line));
                }
                let (now, brought) = (line.words(), change.words.split(' '));
                let surviving = brought.clone().filter(|word| now.binary_search(word).is_ok()).count();
                candidate.standing =
                    candidate.standing.max(authorship * surviving as f64 / brought.count() as f64);
                if change.act == Act::Wrote {
                    candidate.origin = candidate.origin.max(authorship);
                }
                candidate.share_of_lines =
                    (candidate.share_of_lines + focus * f64::from(change.share) / all_focus).min(1.0);
                candidate.terms_written |= self.terms.terms_in(&change.words);
            }
        }
    }

    /// The commits whose messages have a ticket's number that stands in the evidence, with that line's focus.
    fn named_by_evidence(&self, log: &Log, spans: &[Span]) -> HashMap<usize, f64> {
        let mut named = HashMap::<usize, f64>::new();
        for (span, focus) in spans.iter().zip(&self.focus.lines) {
            for (line, &focus) in
                text::lines(&span.content).iter().zip(focus).filter(|(_, it)| **it >= LEAST_FOCUS)
            {
                let after_marks = line.text.split(['#', '/', '`']).skip(1);
                let numbers =
                    after_marks.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
                for number in
                    numbers.filter(|it| it.len() >= 2 && it.bytes().all(|byte| byte.is_ascii_digit()))
                {
                    let mentions = log.postings.of(term_key(number));
                    for posting in mentions.iter().filter(|_| mentions.len() <= MOST_MENTIONS) {
                        let known = named.entry(posting.commit as usize).or_default();
                        *known = known.max(focus);
                    }
                }
            }
        }
        named
    }
}
