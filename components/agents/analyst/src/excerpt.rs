//! Shortens evidence to a number of tokens, keeping its start and what is near the question's words.

use inquest_sdk::{Evidence, Keyword, clip, estimate_tokens};

use crate::lines;

const LONGEST_LINE: usize = 400;

pub fn excerpt(evidence: &Evidence, keywords: &[Keyword], tokens: u32) -> String {
    let content = evidence.content.as_deref().unwrap_or_default().trim_matches('\n');
    if estimate_tokens(content) <= tokens {
        return content.to_owned();
    }
    let lines = lines::read(evidence, keywords);
    let name = inquest_sdk::short_name(&evidence.name);
    let signature = lines.iter().position(|line| !line.is_comment && line.has_name(name));
    let own: Vec<f64> =
        lines.iter().map(|line| lines::weight(line.keywords.iter().copied(), keywords)).collect();
    let worth = |place: usize| {
        let near = place.saturating_sub(4)..own.len().min(place + 5);
        let nearby: f64 = near.map(|other| own[other] / (1 + place.abs_diff(other)) as f64).sum();
        // The code says what happens, where a long doc comment would use up all the room.
        if Some(place) == signature {
            f64::MAX
        } else {
            (nearby + 0.5) * if lines[place].is_comment { 0.5 } else { 1.0 }
        }
    };
    let mut order: Vec<(usize, f64)> = (0..lines.len()).map(|place| (place, worth(place))).collect();
    order.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut kept = vec![None; lines.len()];
    let mut left = tokens;
    for (place, _) in order {
        let text = clip(lines[place].text, LONGEST_LINE);
        let Some(after) = left.checked_sub(estimate_tokens(&text) + 2) else { break };
        left = after;
        kept[place] = Some(text);
    }
    kept.dedup_by(|next, previous| next.is_none() && previous.is_none());
    kept.into_iter().map(|line| line.unwrap_or_else(|| "…".to_owned())).collect::<Vec<_>>().join("\n")
}
