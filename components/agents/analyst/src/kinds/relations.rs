//! Callers, uses, callees, implementers, tests and impact: each line, counted.

use inquest_sdk::{Case, CaseFile, QuestionKind, Reading};

use crate::quotes::describe;
use crate::verbatim::{self, Shape, code, counted, listed};

const MOST_NAMED: usize = 6;
/// Each reason, and what one of its lines is called.
const NOUNS: [(&str, &str); 5] = [
    ("caller", "call"),
    ("use", "use"),
    ("implementer", "implementer"),
    ("test", "test"),
    ("impact", "indirect use"),
];

pub fn shape(case: &CaseFile) -> Option<Shape> {
    if !case.chosen_as("answer").is_empty() {
        return None;
    }
    let claims = verbatim::claims(case, "");
    if let [(route, _), .., (_, handler)] = case.chosen_as("handler")[..] {
        return Some(Shape {
            lead: format!("{} is handled by {}.", code(&route.subject, 120), describe(handler)),
            claims,
        });
    }
    let subject = case
        .chosen_as("subject")
        .first()
        .or(case.chosen_as("use").first())
        .map(|(chosen, _)| code(&chosen.subject, 120))?;
    let kind = Reading::new(&case.question).kind();
    let possible = case.chosen_as("possible").len();
    let mut lead = match (kind, counts(case)) {
        (QuestionKind::Callees, _) => callees(case, &subject),
        (_, Some(counts)) => format!("{subject} has {counts}"),
        (_, None) if possible > 0 => format!("Nothing surely refers to {subject}"),
        (QuestionKind::Tested, None) => {
            format!("No test reaches {subject} by a call that the map can follow")
        }
        (QuestionKind::Implementers, None) => format!("Nothing in the repository implements {subject}"),
        (_, None) => format!(
            "No caller or use of {subject} is in the repository. A framework or a library may still call it"
        ),
    };
    if possible > 0 {
        lead += &format!(". {} may refer to it, by name alone", counted(possible, "more line"));
    }
    Some(Shape { lead: lead + ".", claims })
}

/// Such as "3 calls and 1 test, in `a` and `b`".
fn counts(case: &CaseFile) -> Option<String> {
    let mut counts = Vec::new();
    let mut holders = Vec::new();
    for (reason, noun) in NOUNS {
        let mut chosen = case.chosen_as(reason);
        // The graph and the map may both give a line.
        let mut seen = std::collections::HashSet::new();
        chosen.retain(|(selection, _)| seen.insert(&selection.id));
        counts.extend((!chosen.is_empty()).then(|| counted(chosen.len(), noun)));
        for (_, evidence) in chosen {
            let holder = if evidence.name.is_empty() { &evidence.path } else { &evidence.name };
            holders.extend(Some(holder.as_str()).filter(|holder| !holders.contains(holder)));
        }
    }
    (!counts.is_empty()).then(|| format!("{}: {}", counts.join(", "), listed(&holders, MOST_NAMED)))
}

fn callees(case: &CaseFile, subject: &str) -> String {
    let mut names = Vec::new();
    for (selection, _) in case.chosen_as("callee") {
        names.extend(Some(selection.subject.as_str()).filter(|name| !names.contains(name)));
    }
    if names.is_empty() {
        return format!("{subject} calls nothing of the repository's own");
    }
    format!("{subject} calls {}: {}", counted(names.len(), "definition"), listed(&names, MOST_NAMED * 2))
}
