//! Search results at the terminal.

use inquest_operations::search::SearchResult;

use super::source::{listing, place};
use crate::terminal::{self, FAINT, PLACE, STRONG, clip, paint};

/// How many lines of each hit are shown.
const PREVIEW: usize = 3;

pub fn hits(query: &str, results: &[SearchResult], name_repositories: bool) -> String {
    if results.is_empty() {
        return "Not found here.".to_owned();
    }
    let keywords: Vec<String> = inquest_words::keywords(query).into_iter().map(|(_, term)| term).collect();
    let mut text = String::new();
    for hit in results {
        let repository =
            if name_repositories { paint(FAINT, &format!("{} ", hit.repo_name)) } else { String::new() };
        let place = paint(PLACE, &place(&hit.file_path, hit.start_line, hit.end_line));
        text += &format!(
            "{} {repository}{place}  {}\n",
            paint(FAINT, &format!("{:.2}", hit.score)),
            paint(STRONG, &clip(&hit.chunk_name, 60))
        );
        for line in listing(&preview(&hit.content, hit.start_line, &keywords), terminal::width() - 5) {
            text += &format!("     {line}\n");
        }
        for signal in hit.signals.iter().flatten() {
            text += &format!(
                "     {}\n",
                paint(
                    FAINT,
                    format!("{:+6.2} {:<14} {}", signal.value, signal.name, signal.detail).trim_end()
                )
            );
        }
        text.push('\n');
    }
    text
}

/// The lines with most of the query's words or, if none has any, the first ones.
fn preview<'a>(content: &'a str, start_line: u32, keywords: &[String]) -> Vec<(u32, &'a str)> {
    let matches = |line: &str| {
        let terms = inquest_words::terms(line);
        keywords.iter().filter(|keyword| terms.contains(*keyword)).count()
    };
    let lines = (start_line..).zip(content.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut scored: Vec<(usize, (u32, &str))> = lines.map(|line| (matches(line.1), line)).collect();
    scored.sort_by_key(|(matches, _)| std::cmp::Reverse(*matches));
    let least = scored.first().map_or(0, |(most, _)| (*most).min(1));
    let mut best: Vec<(u32, &str)> = scored
        .into_iter()
        .take(PREVIEW)
        .filter(|(matches, _)| *matches >= least)
        .map(|(_, line)| line)
        .collect();
    best.sort_unstable();
    best
}
