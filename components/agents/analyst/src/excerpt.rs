//! Shortens evidence to a number of tokens, keeping its start and what is near the question's words.

use inquest_sdk::{Evidence, Keyword, clip, estimate_tokens};

use crate::lines::{self, Line};

const LONGEST_LINE: usize = 400;
/// How many lines away a word of the question still makes a line worth keeping.
const REACH: usize = 4;

pub fn excerpt(evidence: &Evidence, keywords: &[Keyword], tokens: u32) -> String {
    let content = evidence.content.as_deref().unwrap_or_default().trim_matches('\n');
    if estimate_tokens(content) <= tokens {
        return content.to_owned();
    }
    let lines = lines::read(evidence, keywords);
    let mut order: Vec<(usize, f64)> =
        importance(evidence, &lines, keywords).into_iter().enumerate().collect();
    order.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut kept = vec![None; lines.len()];
    let mut left = tokens;
    for (place, _) in order {
        let text = clip(lines[place].text, LONGEST_LINE);
        let Some(after) = left.checked_sub(estimate_tokens(&text) + 2) else { break };
        left = after;
        kept[place] = Some(text);
    }
    // Each run of lines that were left out becomes one ellipsis.
    kept.dedup_by(|next, previous| next.is_none() && previous.is_none());
    kept.into_iter().map(|line| line.unwrap_or_else(|| "…".to_owned())).collect::<Vec<_>>().join("\n")
}

/// For each line, how much it is worth keeping. The signature comes before all others.
fn importance(evidence: &Evidence, lines: &[Line<'_>], keywords: &[Keyword]) -> Vec<f64> {
    let weights: Vec<f64> =
        lines.iter().map(|line| lines::weight(line.keywords.iter().copied(), keywords)).collect();
    let mut importance = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        let near = place.saturating_sub(REACH)..lines.len().min(place + REACH + 1);
        let nearby: f64 = near.map(|other| weights[other] / (1 + place.abs_diff(other)) as f64).sum();
        // A comment counts half, or a long doc comment would leave no room for the code.
        importance.push((nearby + 0.5) * if line.is_comment { 0.5 } else { 1.0 });
    }
    let name = inquest_sdk::short_name(&evidence.name);
    if let Some(signature) = lines.iter().position(|line| !line.is_comment && line.has_name(name)) {
        importance[signature] = f64::MAX;
    }
    importance
}
