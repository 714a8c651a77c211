//! An answer as Markdown, ready to paste into an issue or a review.

use std::collections::{BTreeMap, HashMap};

use inquest_engine::Permalinks;
use inquest_pipeline::reply::{Answer, Claim, Commit, Link, Source};

use super::prose::{as_markdown as prose, code, ticks};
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

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text that is to be shown just as it is.
pub(super) fn literal(text: &str) -> String {
    let escaped = |c| "\\`*_[]<>~|&".contains(c).then_some('\\').into_iter().chain([c]);
    one_line(text).chars().flat_map(escaped).collect()
}
