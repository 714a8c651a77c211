//! Finds what a file or a folder says of itself.

use std::ops::Range;

use inquest_sdk::map::Part;
use inquest_sdk::{Host, Span};

use super::readme;
use crate::search::{Citation, Search};
use crate::text::{Line, Text, shape};

/// How much of a file is read for its description.
const TOP: u32 = 160;
const PARAGRAPH_LINES: usize = 6;
const README_LINES: usize = 16;
const FEWEST_WORDS: usize = 4;
/// The files that speak for their folder, the best first.
const SPEAKERS: [&str; 7] = ["readme", "package-info", "doc", "__init__", "mod", "lib", "index"];
pub const MANIFESTS: [&str; 7] =
    ["package.json", "pyproject.toml", "Cargo.toml", "setup.py", "composer.json", "pom.xml", "setup.cfg"];

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn tops(search: &Search<impl Host>, paths: &[&str], lines: u32) -> Result<Vec<Option<Text>>, String> {
    let span = |path: &&str| Span {
        repository: String::new(),
        path: (*path).to_owned(),
        start_line: 1,
        end_line: lines,
    };
    let found = search.host.lines(&Vec::from_iter(paths.iter().map(span)))?;
    Ok(found
        .into_iter()
        .map(|evidence| {
            Some(Text::new(inquest_sdk::Evidence { name: String::new(), ..evidence? }, &search.topic))
        })
        .collect())
}

/// The files of a folder that may describe it, the best first.
pub fn speakers(entries: &[Part]) -> Vec<&str> {
    let rank = |part: &Part| {
        let (folder, name) = part.path.rsplit_once('/').unwrap_or(("", &part.path));
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase();
        SPEAKERS
            .iter()
            .position(|speaker| *speaker == stem)
            .or((stem == file_name(folder)).then_some(SPEAKERS.len()))
    };
    let mut found = Vec::from_iter(
        entries
            .iter()
            .filter(|part| !part.is_folder)
            .filter_map(|part| Some((rank(part)?, part.path.as_str()))),
    );
    found.sort_unstable();
    found.into_iter().map(|(_, path)| path).collect()
}

pub fn file(search: &Search<impl Host>, path: &str) -> Result<Vec<Citation>, String> {
    let texts = tops(search, &[path], TOP)?;
    Ok(texts.iter().flatten().flat_map(|text| cite(text, paragraphs(text).into_iter().take(2))).collect())
}

pub fn folder(search: &Search<impl Host>, entries: &[Part], is_root: bool) -> Result<Vec<Citation>, String> {
    let speakers = speakers(entries);
    let manifests = entries
        .iter()
        .map(|part| part.path.as_str())
        .filter(|path| MANIFESTS.contains(&file_name(path)) || path.ends_with(".gemspec"));
    let paths = Vec::from_iter(speakers.iter().copied().chain(manifests));
    let texts = tops(search, &paths, TOP)?;
    let is_description = |line: &Line| {
        shape::assignment(&line.text).is_some_and(|(name, _)| matches!(name, "description" | "summary"))
    };
    let in_manifest = texts[speakers.len()..]
        .iter()
        .flatten()
        .find_map(|text| Some((text, text.lines.iter().position(is_description)?)));
    let summary = in_manifest.and_then(|(text, at)| shape::assignment(&text.lines[at].text));

    let mut citations = Vec::new();
    for text in texts[..speakers.len()].iter().flatten() {
        let mut paragraphs = paragraphs(text);
        if text.is_prose {
            paragraphs = readme::description(text, &paragraphs, summary.map_or("", |(_, value)| value));
        }
        let mut room = if is_root { README_LINES } else { README_LINES - 4 };
        let fits = |lines: &Range<usize>| room.checked_sub(lines.len()).map(|left| room = left).is_some();
        citations = cite(text, paragraphs.into_iter().take_while(fits));
        if !citations.is_empty() {
            break;
        }
    }
    citations.extend(in_manifest.into_iter().flat_map(|(text, at)| cite(text, Some(at..at + 1))));
    Ok(citations)
}

fn cite(text: &Text, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Citation> {
    ranges
        .into_iter()
        .map(|lines| Citation {
            span: text.span(&lines),
            reason: "about",
            subject: text.evidence.path.clone(),
        })
        .collect()
}

/// The paragraphs that describe a file: its prose or its outer comments, without badges, licences and the like.
pub fn paragraphs(text: &Text) -> Vec<Range<usize>> {
    let is_words = |at: usize| {
        let line = &text.lines[at];
        let is_outer_comment = line.is_comment && text.ancestors(at).count() <= 1;
        line.is_quotable()
            && if text.is_prose {
                line.heading.is_none() && !line.is_example && !is_markup(&line.text)
            } else {
                is_outer_comment
            }
    };
    let places = Vec::from_iter(0..text.lines.len());
    let runs = places.chunk_by(|&a, &b| is_words(a) == is_words(b)).filter(|run| is_words(run[0]));
    let says_something = |run: &&[usize]| {
        let words = Vec::from_iter(run.iter().map(|&at| text.lines[at].text.to_lowercase())).join(" ");
        let is_boilerplate = [
            "copyright",
            "licen",
            "spdx",
            "warrant",
            "eslint",
            "frozen_string",
            "#!/",
            "coding:",
            "go:build",
            "noqa",
            "sponsor",
            "donat",
            "@ts-",
        ]
        .iter()
        .any(|word| words.contains(word));
        words.split_whitespace().count() > FEWEST_WORDS && !is_boilerplate
    };
    runs.filter(says_something).map(|run| run[0]..run[0] + run.len().min(PARAGRAPH_LINES)).collect()
}

/// Whether a line of a README is mostly tags, links and pictures.
fn is_markup(line: &str) -> bool {
    let (mut depth, mut plain) = (0_usize, 0);
    for letter in line.chars() {
        match letter {
            '<' | '[' | '(' => depth += 1,
            '>' | ']' | ')' => depth = depth.saturating_sub(1),
            _ => plain += usize::from(depth == 0 && letter.is_alphabetic()),
        }
    }
    plain < 8
        || line.starts_with([':', '|'])
        || line.starts_with(".. ")
        || line.starts_with('[') && line.contains("]: ")
        || line.contains("=\"") && !line.contains('<')
}
