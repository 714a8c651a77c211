//! Makes claims out of lines of evidence.

use inquest_sdk::{Claim, Evidence};

use crate::lines::Line;

const LONGEST_QUOTE: usize = 600;

/// `evidence` is the id of a chunk or of a commit.
pub fn claim(heading: &str, evidence: &str, text: String, quote: &str) -> Claim {
    Claim {
        text,
        evidence: evidence.to_owned(),
        quote: quote.trim().to_owned(),
        heading: Some(heading.to_owned()),
    }
}

/// Some lines as one quote, cut short if they are very long.
pub fn quote(lines: &[Line<'_>]) -> String {
    let text = lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n");
    text.trim().chars().take(LONGEST_QUOTE).collect()
}

/// A claim that quotes one line.
pub fn line_claim(heading: &str, evidence: &Evidence, text: String, line: &Line<'_>) -> Claim {
    claim(heading, &evidence.id, text, &quote(std::slice::from_ref(line)))
}

/// How a claim's text names a piece of evidence.
pub fn describe(evidence: &Evidence) -> String {
    match (evidence.name.as_str(), evidence.kind.as_str()) {
        ("", _) => evidence.path.clone(),
        (name, "section") => format!("\"{name}\" in {}", evidence.path),
        (name, _) => format!("`{name}` in {}", evidence.path),
    }
}
