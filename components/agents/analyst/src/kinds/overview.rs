//! An overview: what it says of itself, its parts, and what to read first.

use inquest_sdk::{Case, CaseFile};

use crate::verbatim::{self, Shape, content, first_sentence, listed};

const MOST_NAMED: usize = 6;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    let (about, parts, held) = (case.chosen_as("about"), case.chosen_as("part"), case.chosen_as("holds"));
    about.first().or(parts.first()).or(held.first())?;
    let mut sentences = Vec::from_iter(about.first().map(|(_, evidence)| first_sentence(content(evidence))));
    if !held.is_empty() {
        let names = Vec::from_iter(held.iter().map(|(selection, _)| selection.subject.as_str()));
        sentences.push(format!("It defines {}.", listed(&names, MOST_NAMED)));
    }
    if let Some(((first, _), rest)) = parts.split_first() {
        let others =
            Vec::from_iter(rest.iter().take(MOST_NAMED - 1).map(|(selection, _)| selection.subject.as_str()));
        sentences
            .push(format!("Read {} first: it is the largest part, counting what uses it.", first.subject));
        sentences.extend((!others.is_empty()).then(|| format!("Beside it: {}.", others.join(", "))));
    }
    Some(Shape { lead: sentences.join("\n"), claims: verbatim::claims(case, "") })
}
