//! An overview: what it says of itself, its parts, and what to read first.

use inquest_sdk::{Case, CaseFile, Evidence};

use crate::verbatim::{self, Shape, content, first_sentence, listed};

const MOST_NAMED: usize = 6;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    let (about, parts, held) = (case.chosen_as("about"), case.chosen_as("part"), case.chosen_as("holds"));
    about.first().or(parts.first()).or(held.first())?;
    let mut sentences =
        Vec::from_iter(about.first().map(|(_, evidence)| first_sentence(&words_of(evidence))));
    if !held.is_empty() {
        let names = Vec::from_iter(held.iter().map(|(selection, _)| selection.subject.as_str()));
        sentences.push(format!("It defines {}.", listed(&names, MOST_NAMED)));
    }
    if !parts.is_empty() {
        sentences.push("Its main parts, of which the first is the one to read first:".to_owned());
        sentences.extend(parts.iter().take(MOST_NAMED).map(|(part, _)| format!("- {}", part.subject)));
    }
    Some(Shape { lead: sentences.join("\n"), claims: verbatim::claims(case, "") })
}

/// A README's paragraph without its tags and the addresses of its links, or the text of a manifest's line.
fn words_of(evidence: &Evidence) -> String {
    let text = content(evidence);
    if evidence.purpose == "config" {
        return text.rsplit('"').nth(1).unwrap_or(text).to_owned();
    }
    if evidence.purpose != "docs" {
        return text.to_owned();
    }
    let without = |text: &str, open: &str, close: char| {
        let mut pieces = text.split(open);
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |kept, piece| kept + piece.split_once(close).map_or(piece, |(_, after)| after))
    };
    without(&without(text, "<", '>'), "](", ')')
}
