//! Picks the commit and the comment that say why the code is as it is.

use inquest_sdk::{Case, CaseFile, Claim, Commit, Intent};

use super::quotes::{claim, quote};
use super::source;
use crate::lines::{self, Line};

const DECIDED_IN: &str = "Decided in";
const REASON: &str = "Reason";

/// A commit that scores less than this touched the code, but may not have decided anything.
const DECISIVE: f64 = 0.5;
/// The share of the question that a comment and the code under it must hold.
const ON_TOPIC: f64 = 0.25;

/// Words with which people give a reason.
const CUES: [&str; 22] = [
    "because",
    "since ",
    "so that",
    ", so ",
    "otherwise",
    "avoid",
    "prevent",
    "ensure",
    "in order to",
    "due to",
    "workaround",
    "work around",
    "instead of",
    "rather than",
    "needed",
    "necessary",
    "compatib",
    "reason",
    "因为",
    "为了",
    "ため",
    "ので",
];

pub fn gives_reason(claim: &Claim) -> bool {
    claim.heading.as_deref().is_some_and(|heading| heading == DECIDED_IN || heading == REASON)
}

pub fn claims(case: &CaseFile) -> Vec<Claim> {
    let why = case.intent() == Intent::Why;
    let decisive = |commit: &Commit| why && commit.score >= DECISIVE;
    let commit = case.commits.iter().find(|commit| decisive(commit) || !commit.touches.is_empty());
    let commit = commit.and_then(|commit| from_commit(case, commit, decisive(commit)));
    commit.into_iter().chain(why.then(|| from_comment(case)).flatten()).collect()
}

fn has_cue(text: &str) -> bool {
    let lower = text.to_lowercase();
    CUES.iter().any(|cue| lower.contains(cue))
}

/// Quotes the paragraph of a deciding commit that best explains it, and the subject of any other.
fn from_commit(case: &CaseFile, commit: &Commit, decisive: bool) -> Option<Claim> {
    let mut paragraphs = commit.message.split("\n\n").map(str::trim).collect::<Vec<_>>().into_iter();
    let subject = paragraphs.next()?;
    let whole = lines::weight(0..case.keywords.len(), &case.keywords).max(f64::MIN_POSITIVE);
    let worth = |text: &str| {
        lines::weight(lines::found_in(text, &case.keywords), &case.keywords) / whole
            + f64::from(has_cue(text)) / 4.0
    };
    let body = paragraphs
        .filter(|text| decisive && text.split_whitespace().count() >= 5)
        .rev()
        .max_by(|a, b| worth(a).total_cmp(&worth(b)));
    let text = body.unwrap_or(subject);
    let cut = text.floor_char_boundary(420);
    let end = if cut < text.len() {
        text[..cut].rfind(". ").map(|at| at + 1).or(text[..cut].rfind(' ')).unwrap_or(cut)
    } else {
        cut
    };
    let (heading, verb) = if decisive { (DECIDED_IN, "best explains") } else { ("History", "changed") };
    let said = format!("Commit {:.7} ({:.10}) {verb} this code", commit.hash, commit.timestamp);
    (text.chars().filter(|c| c.is_alphanumeric()).count() >= 3)
        .then(|| claim(heading, &commit.id, said, &text[..end]))
}

/// The comment in the leading evidence that gives a reason and is closest to the question.
fn from_comment(case: &CaseFile) -> Option<Claim> {
    let whole = lines::weight(0..case.keywords.len(), &case.keywords);
    let mut best: Option<(f64, Claim)> = None;
    for (rank, evidence) in case.evidence.iter().take(4).enumerate() {
        let lines = lines::read(evidence, &case.keywords);
        let is_prose = |line: &Line<'_>| line.is_comment && !line.prose().is_empty();
        let mut end = 0;
        for paragraph in lines.chunk_by(|a, b| is_prose(a) == is_prose(b)) {
            end += paragraph.len();
            let Some(cue) =
                paragraph.iter().position(|line| is_prose(line) && has_cue(&format!("{} ", line.prose())))
            else {
                continue;
            };
            let subject = paragraph.iter().chain(lines[end..].iter().take(2));
            let share =
                lines::weight(subject.flat_map(|line| line.keywords.iter().copied()), &case.keywords) / whole;
            let worth = share * 0.8_f64.powi(rank as i32);
            if worth >= ON_TOPIC && best.as_ref().is_none_or(|(most, _)| worth > *most) {
                let first = cue.saturating_sub(3);
                let text = format!("A comment on {} gives a reason", source::describe(evidence));
                best = Some((
                    worth,
                    claim(
                        REASON,
                        &evidence.id,
                        text,
                        &quote(&paragraph[first..paragraph.len().min(first + 6)]),
                    ),
                ));
            }
        }
    }
    best.map(|(_, claim)| claim)
}
