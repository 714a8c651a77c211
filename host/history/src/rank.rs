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
const LEAST_SHARE_IN_MESSAGE: f64 = 0.2;
/// Assumed of a commit whose edits were not looked at.
const USUAL_EDIT: usize = 20;

/// The fitted weight of each signal, in log-odds. `rank` and `prior` say what each one multiplies.
mod weight {
    pub const AUTHORSHIP: f64 = 1.3;
    pub const TERMS_COVERED: f64 = 2.7;
    pub const SHARE_IN_MESSAGE: f64 = 0.8;
    pub const LINES_EDITED: f64 = -0.85;
    pub const DESCRIPTIVE_SUBJECT: f64 = 1.75;
    pub const FILES_CHANGED: f64 = -0.6;
    pub const MAINTENANCE: f64 = -0.9;
    pub const NO_CODE: f64 = -2.5;
    /// For "none of these commits", which is likelier the less of the question anything covers.
    pub const NONE_INTERCEPT: f64 = 4.5;
    pub const NONE_COVERAGE: f64 = -5.5;
}

/// A commit that may explain the evidence.
pub struct Candidate {
    /// An index into [`Log::entries`].
    pub commit: usize,
    pub spans: Vec<usize>,
    pub score: f64,
}

/// What one commit did to the evidence.
#[derive(Default)]
struct Contribution {
    spans: Vec<usize>,
    /// The question's terms among the words that it brought in.
    terms_written: TermSet,
    /// From 0 to 1: how much it wrote of the line that the question is most about.
    authorship: f64,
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
    let mut contributions = contributions(&mut question, &focus, revisions);
    let mut best_coverage = question.share(focus.terms);

    let mut candidates = Vec::new();
    for (commit, entry) in log.entries.iter().enumerate() {
        let (mentioned, share_in_message) = question.in_message(entry);
        let contribution = match contributions.remove(entry.hash.as_str()) {
            Some(contribution) => contribution,
            None if share_in_message >= LEAST_SHARE_IN_MESSAGE => {
                Contribution { edited: USUAL_EDIT, ..Contribution::default() }
            }
            None => continue,
        };
        if !eligible(entry) {
            continue;
        }
        best_coverage = best_coverage.max(share_in_message);
        // A message that says nearly all of the question needs no lines: the code may be gone.
        let authorship = contribution.authorship.max(0.5 * share_in_message.powi(3));
        let odds = weight::AUTHORSHIP * (authorship + 0.01).ln()
            + weight::TERMS_COVERED * question.share(mentioned | contribution.terms_written)
            + weight::SHARE_IN_MESSAGE * share_in_message
            + weight::LINES_EDITED * (contribution.edited as f64 + 4.0).ln()
            + prior(entry, log);
        candidates.push(Candidate { commit, spans: contribution.spans, score: odds.exp() });
    }
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

    // A cherry-pick and its original would otherwise split one commit's score.
    let mut seen = HashSet::new();
    candidates.retain(|candidate| {
        let entry = &log.entries[candidate.commit];
        seen.insert((&entry.timestamp, &entry.author, entry.message.lines().next()))
    });
    let none_of_these = (weight::NONE_INTERCEPT + weight::NONE_COVERAGE * best_coverage).exp();
    let total = none_of_these + candidates.iter().map(|candidate| candidate.score).sum::<f64>();
    candidates.iter_mut().for_each(|candidate| candidate.score /= total);
    candidates
}

/// What each commit, by its hash, did to the evidence.
fn contributions<'a>(
    question: &mut WeightedTerms,
    focus: &Focus,
    revisions: &'a [Vec<Revision>],
) -> HashMap<&'a str, Contribution> {
    let mut contributions = HashMap::<&str, Contribution>::new();
    for (span, (revisions, lines)) in revisions.iter().zip(&focus.lines).enumerate() {
        for revision in revisions {
            let contribution = contributions.entry(&revision.hash).or_default();
            if contribution.spans.last() != Some(&span) {
                contribution.spans.push(span);
            }
            contribution.edited = contribution.edited.max(revision.edited);
            for touch in &revision.line_changes {
                let authorship = lines.get(touch.line).unwrap_or(&0.0) * f64::from(touch.share).sqrt();
                contribution.authorship = contribution.authorship.max(authorship);
                contribution.terms_written |= question.terms_in(&touch.words);
            }
        }
    }
    contributions
}

/// How much a commit looks like a decision, whatever the question.
fn prior(entry: &Entry, log: &Log) -> f64 {
    let descriptive = (1.0 + entry.subject_terms.len().min(10) as f64).ln();
    let bulk = (entry.changes.len().max(3) as f64 / 3.0).ln();
    let maintenance = entry.is_merge() || message::is_maintenance(&entry.message);
    let no_code = entry.changes.iter().all(|change| only_describes(&log.paths[change.path as usize]));
    weight::DESCRIPTIVE_SUBJECT * descriptive
        + weight::FILES_CHANGED * bulk
        + weight::MAINTENANCE * f64::from(maintenance)
        + weight::NO_CODE * f64::from(no_code)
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
