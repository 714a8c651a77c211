//! Quotes evidence just as the navigator cut it, under the heading that its reason calls for.

use inquest_sdk::{Case, CaseFile, Claim, Evidence, Selection};

use crate::lines::is_quotable;
use crate::quotes::{claim, describe};

/// In characters. Only a passage with very long lines is cut.
const LONGEST_QUOTE: usize = 1_500;

/// Each reason with its heading, and what its claim says of the evidence. `{}` stands for the selection's subject.
const REASONS: [(&str, &str, &str); 27] = [
    ("subject", "Defined", "defines `{}`"),
    ("answer", "Found in", "has the lines that fit best"),
    ("described", "Described", "describes it"),
    ("also", "See also", "bears on it too"),
    ("requested", "See also", "was asked for by the critic"),
    ("constant", "Which is", "sets `{}`"),
    ("override", "Override", "reads the environment variable {}"),
    ("caller", "Called by", "calls `{}`"),
    ("use", "Used by", "uses `{}`"),
    ("possible", "Possibly", "may refer to `{}`"),
    ("callee", "Calls", "calls `{}`"),
    ("implementer", "Implements", "implements `{}`"),
    ("test", "Tested by", "tests `{}`"),
    ("impact", "Affects", "is affected through `{}`"),
    ("handler", "Handled by", "serves {}"),
    ("base", "Implement", "is the type to implement"),
    ("precedent", "Precedent", "is one to copy"),
    ("registered", "Registered", "names `{}`"),
    ("about", "About", "describes it"),
    ("holds", "Holds", "is one of its main definitions"),
    ("part", "Part", "stands for {}"),
    ("entry", "Starts at", "is an entry point"),
    ("build", "Build", "says how to install or build it"),
    ("run-tests", "Test", "says how to run its tests"),
    ("member", "Member", "has `{}`"),
    ("other-member", "Or", "has `{}`"),
    ("list", "Member", "introduces the list"),
];

/// A lead sentence, and the claims that it rests on.
pub struct Shape {
    pub lead: String,
    pub claims: Vec<Claim>,
}

/// The selections whose evidence can be quoted, in the navigator's order.
pub fn selections(case: &CaseFile) -> impl Iterator<Item = (&Selection, &Evidence)> {
    case.findings
        .selections
        .iter()
        .filter_map(|selection| Some((selection, case.evidence_with_id(&selection.id)?)))
}

pub fn content(evidence: &Evidence) -> &str {
    evidence.content.as_deref().unwrap_or_default().trim()
}

/// All of the evidence as one quote, if it has enough to be checked.
pub fn whole(heading: &str, evidence: &Evidence, text: String) -> Option<Claim> {
    let quote: String = content(evidence).chars().take(LONGEST_QUOTE).collect();
    is_quotable(&quote).then(|| claim(heading, &evidence.id, text, &quote))
}

/// A claim for each selection that has a heading. `answer_heading` is that of the passage that fits best.
pub fn claims(case: &CaseFile, answer_heading: &str) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    for (selection, evidence) in selections(case) {
        let Some((reason, heading, says)) = REASONS.iter().find(|(reason, ..)| *reason == selection.reason)
        else {
            continue;
        };
        if *reason == "requested" {
            claims.extend(crate::source::related(case, evidence, None));
            continue;
        }
        let heading = match *reason {
            "answer" if evidence.purpose == "docs" => "Described",
            "answer" => answer_heading,
            _ => heading,
        };
        let text = match *reason {
            "part" => selection.subject.clone(),
            _ => format!("{} {}", describe(evidence), says.replace("{}", &selection.subject)),
        };
        let is_repeat = claims.iter().any(|old| {
            old.evidence == evidence.id && (old.heading.as_deref() == Some(heading) || heading == "See also")
        });
        claims.extend(whole(heading, evidence, text).filter(|_| !is_repeat));
    }
    claims
}

/// A text on one line and in backticks, in which the host takes no bracketed number for a marker.
pub fn code(text: &str, most: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    format!("`{}`", inquest_sdk::clip(&line, most))
}

/// "`a`, `b` and `c`", or "`a`, `b` and 7 more".
pub fn listed(names: &[&str], most: usize) -> String {
    let mut parts = Vec::from_iter(names.iter().take(most).map(|name| code(name, 60)));
    parts.extend((names.len() > most).then(|| format!("{} more", names.len() - most)));
    match parts.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The sentence of a paragraph of prose or comment that starts it, without the comment's markers.
pub fn first_sentence(paragraph: &str) -> String {
    let lines = paragraph
        .lines()
        .map(|line| line.trim_matches(|mark: char| mark.is_whitespace() || "/*#!\">=-".contains(mark)));
    let text = Vec::from_iter(lines.filter(|line| !line.is_empty()))
        .join(" ")
        .replace("**", "")
        .replace(['[', ']'], "");
    let end = text.match_indices(". ").map(|(at, _)| at + 1).find(|end| *end > 20).unwrap_or(text.len());
    inquest_sdk::clip(&text[..end], 300)
}
