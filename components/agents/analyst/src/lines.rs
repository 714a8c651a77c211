//! Reads evidence line by line: which lines are comments, and which words of the question each has.

use inquest_sdk::{Claim, Evidence, Keyword, short_name, words};

pub struct Line<'a> {
    pub text: &'a str,
    pub is_comment: bool,
    /// The keywords that it has, as places in the case's list.
    pub keywords: Vec<usize>,
}

impl Line<'_> {
    /// The words of a comment without its markers.
    pub fn prose(&self) -> &str {
        self.text.trim_matches(|c: char| c.is_whitespace() || "/*#!\"'-".contains(c))
    }

    pub fn is_quotable(&self) -> bool {
        is_quotable(self.text)
    }

    /// Whether it has this name as a whole word.
    pub fn has_name(&self, name: &str) -> bool {
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let whole = |at: usize| {
            !self.text[..at].ends_with(in_name) && !self.text[at + name.len()..].starts_with(in_name)
        };
        !name.is_empty() && self.text.match_indices(name).any(|(at, _)| whole(at))
    }
}

/// Whether a text has enough letters and digits for the host to accept it as a quote.
pub fn is_quotable(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphanumeric()).count() >= 3
}

pub fn read<'a>(evidence: &'a Evidence, keywords: &[Keyword]) -> Vec<Line<'a>> {
    let hash_comments = !matches!(
        evidence.language.as_str(),
        "c" | "cpp" | "csharp" | "rust" | "swift" | "javascript" | "typescript" | "tsx"
    );
    let mut in_block = false;
    let mut in_docstring = false;
    let line = |text: &'a str| {
        let start = text.trim_start();
        let quotes = if evidence.language == "python" { text.matches("\"\"\"").count() } else { 0 };
        let opens_docstring = quotes > 0 && start.trim_start_matches('r').starts_with("\"\"\"");
        let marked = ["//", "/*", "* ", "-- "].iter().any(|marker| start.starts_with(marker));
        let is_comment = in_block
            || in_docstring
            || opens_docstring
            || marked
            || (hash_comments && start.starts_with('#'));
        in_block = (in_block || start.starts_with("/*")) && !text.contains("*/");
        // A lone `"""` may as well close a string that began after some code.
        in_docstring = if in_docstring { quotes == 0 } else { opens_docstring && quotes == 1 };
        Line {
            text,
            is_comment: is_comment && evidence.purpose != "docs",
            keywords: keywords_in(text, keywords),
        }
    };
    evidence.content.as_deref().unwrap_or_default().lines().map(line).collect()
}

/// The places of the keywords that a text has.
pub fn keywords_in(text: &str, keywords: &[Keyword]) -> Vec<usize> {
    let terms = words::terms(text);
    (0..keywords.len()).filter(|&place| terms.contains(&keywords[place].term)).collect()
}

/// The weight of the distinct keywords at these places.
pub fn weight(places: impl IntoIterator<Item = usize>, keywords: &[Keyword]) -> f64 {
    let distinct: std::collections::BTreeSet<usize> = places.into_iter().collect();
    distinct.into_iter().map(|place| keywords[place].weight).sum()
}

pub fn total_weight(keywords: &[Keyword]) -> f64 {
    weight(0..keywords.len(), keywords)
}

/// From 0 to 1: how much of the question's words the quotes have, by their weight.
pub fn coverage(keywords: &[Keyword], claims: &[Claim]) -> f64 {
    let quoted = claims.iter().flat_map(|claim| keywords_in(&claim.quote, keywords));
    let whole = total_weight(keywords);
    if whole > 0.0 { (weight(quoted, keywords) / whole).min(1.0) } else { 0.0 }
}

/// The line that introduces the chunk's name, or the named symbol.
pub fn signature(evidence: &Evidence, symbol: Option<&str>, lines: &[Line<'_>]) -> Option<usize> {
    let is_code = |line: &Line<'_>| !line.is_comment && !line.text.trim_start().starts_with(['@', '#', '[']);
    let find = |name: &str| {
        lines.iter().position(|line| is_code(line) && line.has_name(short_name(name)) && line.is_quotable())
    };
    let is_named_in_code = !matches!(evidence.kind.as_str(), "section" | "window" | "module");
    symbol.and_then(find).or_else(|| find(&evidence.name).filter(|_| is_named_in_code))
}

/// The line to show when no line is better than another: the signature, or the first that can be quoted.
pub fn first_line(evidence: &Evidence, lines: &[Line<'_>]) -> Option<usize> {
    signature(evidence, None, lines).or_else(|| lines.iter().position(Line::is_quotable))
}
