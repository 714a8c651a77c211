//! An answer as Markdown, ready to paste into an issue or a review.

use std::collections::{BTreeMap, HashMap};

use inquest_engine::Permalinks;
use inquest_pipeline::reply::{Answer, Claim, Commit, Link, Source};

use super::reply::{basis, caveats, quoted_commit, subject};
use super::source::place;
use crate::terminal::clean;

/// By repository.
type Links = HashMap<String, Permalinks>;

pub fn answer(reply: &Answer, links: &Links) -> String {
    let mut parts = vec![format!("**{}**", literal(&reply.question))];
    if reply.extractive && reply.found && reply.claims.iter().all(|claim| claim.heading.is_some()) {
        parts.extend(reply.lead.lines().map(prose));
        parts.extend(diagram(&reply.links));
        for group in reply.claims.chunk_by(Claim::belongs_with) {
            let heading = literal(group[0].heading.as_deref().unwrap_or_default());
            parts.push(citation(reply, group, &format!("**{heading}**"), links));
        }
    } else {
        parts.push(prose(&reply.answer));
        for claim in &reply.claims {
            parts.push(citation(
                reply,
                std::slice::from_ref(claim),
                &format!("**\\[{}\\]**", claim.number),
                links,
            ));
        }
        let commits = reply.commits.iter().take(3).map(|commit| format!("- {}\n", headline(commit, links)));
        parts.extend(
            (reply.found && !reply.commits.is_empty())
                .then(|| format!("**Commits**\n\n{}", commits.collect::<String>().trim_end())),
        );
    }
    let mut notes: Vec<String> = caveats(reply)
        .iter()
        .map(|(label, text)| format!("- **{label}:** {}", prose(&one_line(text))))
        .collect();
    notes.push(format!(
        "- **Confidence:** {:.2} {} · {}",
        reply.confidence,
        reply.confidence_label,
        literal(&basis(reply))
    ));
    notes.extend(
        reply.confidence_terms.iter().map(|term| format!("  - {:+.2} {}", term.value, literal(&term.detail))),
    );
    parts.push(notes.join("\n"));
    clean(&parts.join("\n\n"))
}

/// The steps of a flow, as Mermaid. A name is written with its marks as entities, so that it stays text.
fn diagram(links: &[Link]) -> Option<String> {
    let mut names: Vec<&str> = Vec::new();
    let mut lines = Vec::new();
    for Link { from, to, is_certain } in links {
        let [from, to] = [from, to].map(|name| {
            names.extend(Some(name.as_str()).filter(|name| !names.contains(name)));
            let letter = |it: char| {
                if it.is_alphanumeric() || "._".contains(it) {
                    it.to_string()
                } else {
                    format!("#{};", u32::from(it))
                }
            };
            format!(
                "step{}[\"{}\"]",
                names.iter().take_while(|other| *other != name).count(),
                String::from_iter(name.chars().map(letter))
            )
        });
        lines.push(format!("    {from} {} {to}\n", if *is_certain { "-->" } else { "-.->" }));
    }
    (!lines.is_empty()).then(|| format!("```mermaid\nflowchart TD\n{}```", lines.concat()))
}

/// Claims on one piece of evidence: where it is, then what they quote.
fn citation(reply: &Answer, group: &[Claim], title: &str, links: &Links) -> String {
    let first = &group[0];
    let sources = || group.iter().filter_map(|claim| claim.source.as_ref());
    let mut text = match (&first.source, quoted_commit(reply, first)) {
        (Some(source), _) => {
            let start = sources().map(|source| source.start_line).min().unwrap_or(source.start_line);
            let end = sources().map(|source| source.end_line).max().unwrap_or(source.end_line);
            format!("{title} {}", location(source, start, end, links))
        }
        (None, Some(commit)) if reply.extractive => {
            format!("{title} {} · {}", headline(commit, links), prose(&first.text))
        }
        (None, Some(commit)) => format!("{title} {}", headline(commit, links)),
        (None, None) => format!("{title} {}", literal(&first.text)),
    };
    for problem in group.iter().filter_map(|claim| claim.problem.as_deref()) {
        text += &format!(" (**not verified:** {})", literal(problem));
    }
    let lines: BTreeMap<u32, &str> =
        sources().flat_map(|source| (source.start_line..).zip(source.text.lines())).collect();
    if let Some(source) = first.source.as_ref().filter(|_| !lines.is_empty()) {
        let skips = |number: &u32| lines.keys().next() != Some(number) && !lines.contains_key(&(number - 1));
        let indent = |line: &str| line[..line.len() - line.trim_start().len()].to_owned();
        let code: String =
            lines
                .iter()
                .map(|(number, line)| {
                    if skips(number) { format!("{}…\n{line}\n", indent(line)) } else { format!("{line}\n") }
                })
                .collect();
        let fence = ticks(&code, 3);
        text += &format!("\n\n{fence}{}\n{}{fence}", source.language, textwrap::dedent(&code));
    } else if !first.quote.is_empty()
        && quoted_commit(reply, first).is_none_or(|commit| subject(commit) != first.quote)
    {
        text += &format!("\n\n> {}", literal(&first.quote));
    }
    text
}

fn location(source: &Source, start: u32, end: u32, links: &Links) -> String {
    let url = links.get(&source.repo_name).and_then(|links| links.file(&source.file_path, start, end));
    let name =
        if source.chunk_name.is_empty() { String::new() } else { format!(" {}", code(&source.chunk_name)) };
    link(&code(&place(&source.file_path, start, end)), url) + &name
}

fn headline(commit: &Commit, links: &Links) -> String {
    let url = links.get(&commit.repo_name).map(|links| links.commit(&commit.hash));
    format!(
        "{} ({:.10}) {}",
        link(&code(&format!("{:.7}", commit.hash)), url),
        commit.timestamp,
        literal(subject(commit))
    )
}

pub(super) fn link(text: &str, url: Option<String>) -> String {
    url.map_or(text.to_owned(), |url| format!("[{text}]({url})"))
}

/// A run of backticks that is longer than any in `text`.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

pub(super) fn code(text: &str) -> String {
    let (ticks, pad) = (ticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{}{pad}{ticks}", one_line(text))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Text that is to be shown just as it is.
pub(super) fn literal(text: &str) -> String {
    escape(&one_line(text), "\\`*_[]<>~|&")
}

/// A model's prose keeps its emphasis and its code, and can make no link, image or HTML.
pub(super) fn prose(text: &str) -> String {
    let line = |line: &str| {
        let parts: Vec<&str> = line.split('`').collect();
        let is_code = |place: usize| place % 2 == 1 && place + 1 < parts.len();
        if parts
            .iter()
            .enumerate()
            .any(|(place, part)| part.is_empty() && place > 0 && place + 1 < parts.len())
        {
            return escape(line, "\\[]<`");
        }
        let part = |(place, part): (usize, &&str)| match (is_code(place), place % 2) {
            (true, _) => format!("`{part}`"),
            (false, 1) => escape(&format!("`{part}"), "\\[]<`"),
            (false, _) => escape(part, "\\[]<"),
        };
        parts.iter().enumerate().map(part).collect()
    };
    // A block of code is put in a fence of our own, which nothing inside it can close.
    let lines: Vec<&str> = text.lines().collect();
    let mut parts = Vec::new();
    for (place, part) in lines.split(|line| line.trim_start().starts_with("```")).enumerate() {
        let code = part.join("\n");
        if place % 2 == 1 {
            parts.push(format!("\n{0}\n{code}\n{0}", ticks(&code, 3)));
        } else {
            parts.extend(part.iter().map(|text| line(text)));
        }
    }
    parts.join("\n")
}

#[test]
fn a_model_can_write_code_and_no_link_or_html() {
    assert_eq!(prose("So:\n```py\na[0] < b\n```\n<b>"), "So:\n\n```\na[0] < b\n```\n\\<b>");
    let written = prose("See `Vec<T>` [1] ![x](http://a) <img> ` <b>\n``<i>`");
    assert_eq!(written, "See `Vec<T>` \\[1\\] !\\[x\\](http://a) \\<img> \\` \\<b>\n\\`\\`\\<i>\\`");
}
