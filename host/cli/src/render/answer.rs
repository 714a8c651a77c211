//! An answer at the terminal.

use std::collections::BTreeMap;

use inquest_pipeline::reply::{Answer, Claim, Commit, Source};

use super::reply::{basis, caveats, quoted_commit, short_id, subject};
use super::rows::Rows;
use super::source::{listing, place};
use crate::terminal::{self, BAD, FAINT, GOOD, PLACE, PLAIN, STRONG, WARNING, clip, paint};

/// The most lines of one quote that are shown.
const LONGEST_QUOTE: usize = 24;

pub fn answer(reply: &Answer) -> String {
    let mut rows = Rows::default();
    let mut prose = String::new();
    if reply.extractive && reply.found && reply.claims.iter().all(|claim| claim.heading.is_some()) {
        reply.lead.lines().for_each(|line| rows.prose("Answer", STRONG, line));
        for group in reply.claims.chunk_by(Claim::belongs_with) {
            section(&mut rows, reply, group);
        }
    } else {
        prose = super::prose::lines(&reply.answer, terminal::width()).join("\n") + "\n";
        if !reply.claims.is_empty() {
            rows.blank();
        }
        reply.claims.iter().for_each(|claim| source(&mut rows, reply, claim));
        for commit in reply.commits.iter().filter(|_| reply.found).take(3) {
            rows.line("Commits", &headline(commit));
        }
    }
    rows.blank();
    for (label, text) in caveats(reply) {
        rows.prose(
            label,
            if matches!(label, "Degraded" | "Doubtful" | "Note") { WARNING } else { PLAIN },
            &text,
        );
    }
    confidence(&mut rows, reply);
    if let Some(cost) = reply.usage.in_words() {
        rows.line("Cost", &paint(FAINT, &cost));
    }
    if reply.is_recorded() {
        rows.line("Trace", &paint(FAINT, &format!("inquest trace {}", short_id(&reply.trace_id))));
    }
    prose + &rows.finish()
}

/// Claims on one piece of evidence, under their heading.
fn section(rows: &mut Rows, reply: &Answer, group: &[Claim]) {
    let Some(first) = group.first() else { return };
    let label = first.heading.as_deref().unwrap_or_default();
    if let Some(commit) = quoted_commit(reply, first) {
        rows.line(label, &headline(commit));
        for claim in group.iter().filter(|claim| claim.quote != subject(commit)) {
            let words: Vec<&str> = claim.quote.split_whitespace().collect();
            rows.prose(label, PLAIN, &format!("\"{}\"", words.join(" ")));
        }
        rows.prose(label, FAINT, &first.text.replace('`', ""));
    }
    if let Some(source) = &first.source {
        let sources = || group.iter().filter_map(|claim| claim.source.as_ref());
        let start = sources().map(|source| source.start_line).min().unwrap_or(source.start_line);
        let span = (start, sources().map(|source| source.end_line).max().unwrap_or(source.end_line));
        rows.line(label, &location(reply, source, span));
        let lines: BTreeMap<u32, &str> =
            group.iter().filter_map(|claim| claim.source.as_ref()).flat_map(numbered).collect();
        listing(&Vec::from_iter(lines), Rows::room()).iter().for_each(|line| rows.line(label, line));
    }
    for problem in group.iter().filter_map(|claim| claim.problem.as_deref()) {
        rows.prose(label, BAD, &format!("✗ {problem}"));
    }
}

/// One numbered claim of a written answer.
fn source(rows: &mut Rows, reply: &Answer, claim: &Claim) {
    let commit = quoted_commit(reply, claim);
    let target = match (&claim.source, commit) {
        (Some(source), _) => location(reply, source, (source.start_line, source.end_line)),
        (None, Some(commit)) => headline(commit),
        (None, None) => paint(FAINT, &clip(&claim.text, Rows::room() - 8)),
    };
    let mark = if claim.problem.is_none() { paint(GOOD, "✓") } else { paint(BAD, "✗") };
    rows.line("Sources", &format!("[{}] {mark} {target}", claim.number));
    let mut under = |line: &str| rows.line("Sources", &format!("      {line}"));
    match &claim.source {
        Some(source) if claim.verified => {
            listing(&numbered(source), Rows::room() - 6).iter().for_each(|line| under(line))
        }
        _ if claim.quote.is_empty() => {}
        // A diff, or a paragraph of a commit's message.
        None if claim.verified && claim.quote.contains('\n') => {
            claim.quote.lines().take(LONGEST_QUOTE).for_each(|line| under(&clip(line, Rows::room() - 6)));
        }
        _ => under(&format!("\"{}\"", clip(&claim.quote, Rows::room() - 8))),
    }
    if let Some(problem) = &claim.problem {
        let verdict = if claim.verified { problem.clone() } else { format!("not verified: {problem}") };
        terminal::wrap(&verdict, Rows::room() - 6).iter().for_each(|line| under(&paint(WARNING, line)));
    }
}

fn numbered(source: &Source) -> Vec<(u32, &str)> {
    (source.start_line..).zip(source.text.lines()).take(LONGEST_QUOTE).collect()
}

fn location(reply: &Answer, source: &Source, (start, end): (u32, u32)) -> String {
    let repository = if reply.repositories.len() > 1 {
        paint(FAINT, &format!("{} ", source.repo_name))
    } else {
        String::new()
    };
    let place = place(&source.file_path, start, end);
    let name = clip(&source.chunk_name, Rows::room().saturating_sub(place.len() + 2).max(20));
    format!("{repository}{}  {}", paint(PLACE, &place), paint(STRONG, &name))
}

fn headline(commit: &Commit) -> String {
    let (hash, date) = (format!("{:.7}", commit.hash), format!("({:.10})", commit.timestamp));
    format!("{} {} {}", paint(PLACE, &hash), paint(FAINT, &date), clip(subject(commit), Rows::room() - 21))
}

fn confidence(rows: &mut Rows, reply: &Answer) {
    let style = match reply.confidence_label.as_str() {
        "high" => GOOD,
        "medium" => WARNING,
        _ => BAD,
    };
    let figure = paint(style, &format!("{:.2} {}", reply.confidence, reply.confidence_label));
    rows.line("Confidence", &format!("{figure} · {}", paint(PLAIN, &basis(reply))));
    for term in &reply.confidence_terms {
        rows.prose("Confidence", FAINT, &format!("{:+.2} {}", term.value, term.detail));
    }
}
