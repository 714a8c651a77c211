//! Says how much a commit of a list matters: in itself, and to the topic that was asked about.

use crate::index::{Entry, Log};
use crate::message::{self, Announcement};
use crate::paths;
use crate::ranking::Candidate;

/// A commit that changed more files is not about any one of them.
const MOST_FILES: usize = 12;
/// For changing the file that best matches the topic, in lines that do not.
const SAME_FILE: f64 = 0.45;

/// From 0 to 1, whatever the topic.
pub fn importance(log: &Log, entry: &Entry) -> f64 {
    let of_kind = match message::announcement(&entry.subject) {
        Announcement::Breaking => 1.0,
        Announcement::Added | Announcement::Removed => 0.9,
        Announcement::Fixed | Announcement::Reverted => 0.85,
        Announcement::Changed => 0.75,
        Announcement::Maintenance => 0.35,
    };
    let changes =
        |is_of_sort: fn(&str) -> bool| entry.changes.iter().any(|change| is_of_sort(log.path(change)));
    // A change that users will notice comes with a test or a line in the changelog.
    let is_noticed = changes(paths::is_test) || changes(paths::is_changelog);
    let of_files = match (changes(paths::is_code) && !log.author(entry).is_bot(), is_noticed) {
        (true, true) => 1.0,
        (true, false) => 0.8,
        (false, _) => 0.4,
    };
    of_kind * of_files
}

/// About 1 for a commit that is plainly about the topic. `in_evidence` is how much of the topic the evidence has.
pub fn to_topic(
    entry: &Entry,
    candidate: Option<&Candidate>,
    in_evidence: f64,
    is_in_best_file: bool,
) -> f64 {
    let is_small = f64::from(entry.changes.len() <= MOST_FILES);
    let mut signs = vec![SAME_FILE * in_evidence * is_small * f64::from(is_in_best_file)];
    if let Some(candidate) = candidate {
        signs.push(candidate.in_message.max(candidate.in_merge * 0.8));
        signs.push(candidate.in_changed_path * 0.8 * is_small);
        signs.push(candidate.authorship.max(candidate.named_by_evidence).sqrt() * in_evidence * 0.9);
    }
    signs.iter().copied().fold(0.0, f64::max) * 0.8 + signs.iter().sum::<f64>() * 0.2
}
