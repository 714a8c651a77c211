//! Makes claims out of lines of evidence.

use inquest_sdk::Claim;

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
