//! Picks the commit and the comment that say why the code is as it is, from evidence that was not gathered for that.

use inquest_sdk::{CaseFile, Claim, Commit, Intent};

use crate::lines::{self, Line};
use crate::quotes::{claim, describe, quote};

const DECIDED_IN: &str = "Decided in";
const REASON: &str = "Reason";

/// A commit that scores less than this touched the code, but may not have decided anything.
const DECISIVE: f64 = 0.5;
/// The share of the question that a comment and the code under it must hold.
const ON_TOPIC: f64 = 0.25;

/// Of a commit's message, in bytes.
const LONGEST_PASSAGE: usize = 420;
/// A paragraph with fewer words is a reference or a tag, and no explanation.
const FEWEST_WORDS: usize = 5;
/// How many pieces of evidence are searched for a comment, and what each counts for against the one before.
const EVIDENCE_SEARCHED: usize = 4;
const RANK_DECAY: f64 = 0.8;

/// Words with which people give a reason.
const REASON_WORDS: [&str; 22] = [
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

pub fn claims(case: &CaseFile, intent: Intent) -> Vec<Claim> {
    let asks_why = intent == Intent::Why;
    let is_decisive = |commit: &Commit| asks_why && commit.score >= DECISIVE;
    let mut claims = Vec::new();
    if let Some(commit) = case.commits.iter().find(|commit| is_decisive(commit) || !commit.touches.is_empty())
    {
        claims.extend(from_commit(case, commit, is_decisive(commit)));
    }
    if asks_why {
        claims.extend(from_comment(case));
    }
    claims
}

fn has_reason_word(text: &str) -> bool {
    let lower = text.to_lowercase();
    REASON_WORDS.iter().any(|word| lower.contains(word))
}

/// Quotes the paragraph of a deciding commit that best explains it, and the subject of any other.
fn from_commit(case: &CaseFile, commit: &Commit, is_decisive: bool) -> Option<Claim> {
    let paragraphs: Vec<&str> = commit.message.split("\n\n").map(str::trim).collect();
    let (&subject, body) = paragraphs.split_first()?;
    let text = if is_decisive { best_paragraph(case, body).unwrap_or(subject) } else { subject };
    let heading = if is_decisive { DECIDED_IN } else { "History" };
    let statement = format!("By {}", commit.author);
    lines::is_quotable(text).then(|| claim(heading, &commit.id, statement, shortened(text)))
}

/// The one with the most of the question's words. A word such as "because" counts as a quarter of them.
fn best_paragraph<'a>(case: &CaseFile, paragraphs: &[&'a str]) -> Option<&'a str> {
    let whole = lines::total_weight(&case.keywords).max(f64::MIN_POSITIVE);
    let score = |text: &str| {
        let share = lines::weight(lines::keywords_in(text, &case.keywords), &case.keywords) / whole;
        share + f64::from(has_reason_word(text)) / 4.0
    };
    let long_enough =
        paragraphs.iter().copied().filter(|text| text.split_whitespace().count() >= FEWEST_WORDS);
    // In reverse, so that the first of equally good paragraphs wins.
    long_enough.rev().max_by(|a, b| score(a).total_cmp(&score(b)))
}

/// Cuts a long passage after a sentence, or failing that after a word.
fn shortened(text: &str) -> &str {
    if text.len() <= LONGEST_PASSAGE {
        return text;
    }
    let start = &text[..text.floor_char_boundary(LONGEST_PASSAGE)];
    let sentence_end = start.rfind(". ").map(|at| at + 1);
    &start[..sentence_end.or(start.rfind(' ')).unwrap_or(start.len())]
}

/// The comment in the leading evidence that gives a reason and is closest to the question.
fn from_comment(case: &CaseFile) -> Option<Claim> {
    let whole = lines::total_weight(&case.keywords);
    let mut best = None;
    let mut best_score = 0.0;
    for (rank, evidence) in case.evidence.iter().take(EVIDENCE_SEARCHED).enumerate() {
        let lines = lines::read(evidence, &case.keywords);
        let mut end = 0;
        for paragraph in lines.chunk_by(|a, b| is_prose(a) == is_prose(b)) {
            end += paragraph.len();
            let Some(passage) = passage_with_reason(paragraph) else { continue };
            // The two lines under a comment say what it is about as well.
            let subject = paragraph.iter().chain(lines[end..].iter().take(2));
            let share =
                lines::weight(subject.flat_map(|line| line.keywords.iter().copied()), &case.keywords) / whole;
            let score = share * RANK_DECAY.powi(rank as i32);
            if score >= ON_TOPIC && score > best_score {
                let text = format!("A comment on {} gives a reason", describe(evidence));
                best = Some(claim(REASON, &evidence.id, text, &quote(passage)));
                best_score = score;
            }
        }
    }
    best
}

/// Up to six lines around the first line of a comment that has a word such as "because".
fn passage_with_reason<'a>(paragraph: &'a [Line<'a>]) -> Option<&'a [Line<'a>]> {
    let gives_reason = |line: &Line<'_>| is_prose(line) && has_reason_word(&format!("{} ", line.prose()));
    let first = paragraph.iter().position(gives_reason)?.saturating_sub(3);
    Some(&paragraph[first..paragraph.len().min(first + 6)])
}

fn is_prose(line: &Line<'_>) -> bool {
    line.is_comment && !line.prose().is_empty()
}
