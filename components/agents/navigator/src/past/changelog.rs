//! Finds what a changelog says of a release or of a topic.

use inquest_sdk::{Evidence, Host, Query, Span};

use crate::search::{Citation, Search};
use crate::text::Text;

const PATTERNS: [&str; 8] = [
    "CHANGE*",
    "[Cc]hange[Llds]*",
    "HISTORY*",
    "[Hh]istory.[mrt]*",
    "NEWS*",
    "news.*",
    "RELEASE*",
    "[Rr]elease*[Nn]otes*",
];
const LONGEST_SECTION: u32 = 30;
/// An entry is about a topic if it has this share of its words.
const LEAST_SHARE: f32 = 0.7;

fn search_changelogs(search: &Search<impl Host>, text: &str, limit: u32) -> Vec<Evidence> {
    let paths = PATTERNS.iter().map(|pattern| format!("**/{pattern}")).collect();
    let mut found = search
        .host
        .find(&Query { text: text.to_owned(), limit, paths, ..Query::default() })
        .unwrap_or_default();
    found.retain(|chunk| chunk.purpose == "docs");
    found
}

pub fn best_chunk(search: &Search<impl Host>, text: &str) -> Option<Evidence> {
    search_changelogs(search, text, 3).into_iter().next()
}

/// Cites the entry about the topic that one of these commits wrote, or that names one of their tickets.
pub fn cite_entry(
    search: &mut Search<impl Host>,
    text: &str,
    is_of_commit: impl Fn(&Evidence, &str) -> bool,
) -> Result<(), String> {
    let weights = search.topic.of_words(text);
    let mut best: Option<(f32, Span)> = None;
    for chunk in search_changelogs(search, text, 5) {
        let chunk = Text::new(chunk, &search.topic);
        for (place, line) in chunk
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.matched.is_empty() && line.heading.is_none())
        {
            let entry = chunk.passage(place);
            let share = weights.share(chunk.matched_in(entry.clone()));
            let fits = share >= LEAST_SHARE && is_of_commit(&chunk.evidence, &chunk.excerpt(&entry).text);
            let score = share + weights.share(line.matched);
            if fits && best.as_ref().is_none_or(|(known, _)| score > *known) {
                best = Some((score, chunk.span(&entry)));
            }
        }
    }
    search.achieved("changelog_entry_found", best.is_some());
    search.cite(Vec::from_iter(best.map(|(_, span)| Citation {
        span,
        reason: "changelog",
        subject: String::new(),
    })))
}

/// Cites the start of the section that is headed by this version.
pub fn cite_release(search: &mut Search<impl Host>, name: &str) -> Result<(), String> {
    let wanted = version_in(name);
    let starts_section = |line: &str, is_heading: bool| {
        let is_first_word =
            line.trim_start_matches(['v', '[', '*', '=', ' ']).starts_with(|c: char| c.is_ascii_digit());
        version_in(line).filter(|_| is_heading || is_first_word)
    };
    let heading = search_changelogs(search, name, 30).into_iter().find_map(|chunk| {
        let text = Text::new(chunk, &search.topic);
        let place = text.lines.iter().position(|line| {
            wanted.is_some() && starts_section(&line.text, line.heading.is_some()) == wanted
        })?;
        Some(text.span(&(place..place + 1)))
    });
    let Some(heading) = heading else { return Ok(()) };
    let start = Span { end_line: heading.start_line + LONGEST_SECTION, ..heading };
    let Some(lines) = search.host.lines(&[start])?.pop().flatten() else { return Ok(()) };
    let text = Text::new(lines, &search.topic);
    let next = text
        .lines
        .iter()
        .skip(1)
        .position(|line| starts_section(&line.text, line.heading.is_some()).is_some());
    let span = text.span(&(0..next.map_or(text.lines.len(), |place| place + 1)));
    search.cite(vec![Citation { span, reason: "changelog", subject: String::new() }])
}

/// The first dotted number of a text, without the zeros at its end.
fn version_in(text: &str) -> Option<String> {
    let mut runs =
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').map(|run| run.trim_start_matches('v'));
    let version = runs.find(|run| run.starts_with(|c: char| c.is_ascii_digit()) && run.contains('.'))?;
    Some(version.trim_end_matches(".0").to_owned())
}
