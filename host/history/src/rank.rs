//! Scores commits by how likely each is to be the one that decided what a question asks about.
//!
//! The signals are added as log-odds and compared through a softmax, in which "none of these" also
//! takes part. The weights were fitted on questions about other repositories than the benchmark's.

use std::collections::{HashMap, HashSet};

use inquest_question::Reading;

use crate::focus::Focus;
use crate::lineage::Revision;
use crate::log::{Entry, Log};
use crate::terms::{TermSet, WeightedTerms};
use crate::{Span, message};

/// The share of the question that a message needs if its commit touched none of the evidence.
const LEAST_SAID: f64 = 0.2;
/// Assumed of a commit whose edits were not looked at.
const USUAL_EDIT: usize = 20;

/// A commit that may explain the evidence.
pub struct Candidate {
    /// An index into [`Log::entries`].
    pub commit: usize,
    pub spans: Vec<usize>,
    pub score: f64,
}

/// What one commit did to the evidence.
#[derive(Default)]
struct Work {
    spans: Vec<usize>,
    /// The question's terms among the words that it brought in.
    wrote: TermSet,
    /// From 0 to 1: its best claim to a line that the question is about.
    claim: f64,
    edited: usize,
}

/// `revisions` has a list for each span. The best of the `eligible` commits come first.
pub fn rank(
    question: &Reading,
    log: &Log,
    spans: &[Span],
    revisions: &[Vec<Revision>],
    eligible: impl Fn(&Entry) -> bool,
) -> Vec<Candidate> {
    let mut question = WeightedTerms::new(question, log);
    let focus = Focus::new(&mut question, spans);
    let mut works = works(&mut question, &focus, revisions);
    let mut understood = question.share(focus.terms);

    let mut candidates = Vec::new();
    for (commit, entry) in log.entries.iter().enumerate() {
        let (mentioned, said) = question.in_message(entry);
        let untouched = || (said >= LEAST_SAID).then(|| Work { edited: USUAL_EDIT, ..Work::default() });
        let Some(work) = works.remove(entry.hash.as_str()).or_else(untouched).filter(|_| eligible(entry))
        else {
            continue;
        };
        understood = understood.max(said);
        // A message that says nearly all of the question needs no lines: the code may be gone.
        let claim = work.claim.max(0.5 * said.powi(3));
        let odds = 1.3 * (claim + 0.01).ln() + 2.7 * question.share(mentioned | work.wrote) + 0.8 * said
            - 0.85 * (work.edited as f64 + 4.0).ln()
            + prior(entry, log);
        candidates.push(Candidate { commit, spans: work.spans, score: odds.exp() });
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

    // A cherry-pick and its original would otherwise split one commit's score.
    let mut seen = HashSet::new();
    candidates.retain(|candidate| {
        let entry = &log.entries[candidate.commit];
        seen.insert((&entry.timestamp, &entry.author, entry.message.lines().next()))
    });
    let none_of_these = (4.5 - 5.5 * understood).exp();
    let total = none_of_these + candidates.iter().map(|candidate| candidate.score).sum::<f64>();
    candidates.iter_mut().for_each(|candidate| candidate.score /= total);
    candidates
}

fn works<'a>(
    question: &mut WeightedTerms,
    focus: &Focus,
    revisions: &'a [Vec<Revision>],
) -> HashMap<&'a str, Work> {
    let mut works = HashMap::<&str, Work>::new();
    for (span, (revisions, lines)) in revisions.iter().zip(&focus.lines).enumerate() {
        for revision in revisions {
            let work = works.entry(&revision.hash).or_default();
            if work.spans.last() != Some(&span) {
                work.spans.push(span);
            }
            work.edited = work.edited.max(revision.edited);
            for touch in &revision.touches {
                let claim = lines.get(touch.line).unwrap_or(&0.0) * f64::from(touch.share).sqrt();
                work.claim = work.claim.max(claim);
                work.wrote |= question.terms_in(&touch.words);
            }
        }
    }
    works
}

/// How much a commit looks like a decision, whatever the question.
fn prior(entry: &Entry, log: &Log) -> f64 {
    let descriptive = (1.0 + entry.subject_terms.len().min(10) as f64).ln();
    let bulk = (entry.changes.len().max(3) as f64 / 3.0).ln();
    let upkeep = entry.is_merge() || message::is_upkeep(&entry.message);
    let no_code = entry.changes.iter().all(|change| only_describes(&log.paths[change.path as usize]));
    1.75 * descriptive - 0.6 * bulk - 0.9 * f64::from(upkeep) - 2.5 * f64::from(no_code)
}

/// Whether a file is a test, an example or documentation.
fn only_describes(path: &str) -> bool {
    const WORDS: &[&str] = &[
        "changelog",
        "changes",
        "doc",
        "docs",
        "example",
        "examples",
        "md",
        "readme",
        "rst",
        "test",
        "tests",
    ];
    path.split(['/', '.', '_', '-']).any(|part| WORDS.iter().any(|word| part.eq_ignore_ascii_case(word)))
}
