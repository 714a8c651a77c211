//! Turns results into text for people.

pub mod answer;
pub mod hits;
pub mod markdown;
pub mod report;
pub mod trace;

use anstyle::Style;
use inquest_pipeline::reply::{Claim, Commit, Reply};

use crate::terminal::{self, FAINT, STRONG, clip, paint};

const LABEL_WIDTH: usize = 12;

/// Lines with a column of labels on their left. A label is not repeated.
#[derive(Default)]
pub struct Rows {
    text: String,
    label: String,
}

impl Rows {
    /// The columns to the right of the labels.
    pub fn room() -> usize {
        terminal::width() - LABEL_WIDTH
    }

    /// Adds a line that has been cleaned or painted already.
    pub fn line(&mut self, label: &str, content: &str) {
        let shown = if label == self.label { "" } else { label };
        let padding = LABEL_WIDTH.saturating_sub(textwrap::core::display_width(shown)).max(1);
        self.text += &format!("{}{}{content}\n", paint(STRONG, shown), " ".repeat(padding));
        label.clone_into(&mut self.label);
    }

    pub fn prose(&mut self, label: &str, style: Style, text: &str) {
        for line in terminal::wrap(text, Self::room()).iter().filter(|line| !line.is_empty()) {
            self.line(label, &paint(style, line));
        }
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
        self.label.clear();
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Lines of source behind their numbers, without the indentation that they all share.
pub fn listing(lines: &[(u32, &str)], columns: usize) -> Vec<String> {
    let lines: Vec<(u32, String)> =
        lines.iter().map(|(number, text)| (*number, terminal::clean(text.trim_end()))).collect();
    let indents = lines
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(_, text)| text.len() - text.trim_start_matches(' ').len());
    let shared = indents.min().unwrap_or(0);
    let digits = lines.iter().map(|(number, _)| number.to_string().len()).max().unwrap_or(1);
    let numbered = |(number, text): &(u32, String)| {
        let code = clip(text.get(shared..).unwrap_or_default(), columns.saturating_sub(digits + 3));
        format!("{} {code}", paint(FAINT, &format!("{number:>digits$} │")))
    };
    lines.iter().map(numbered).collect()
}

/// `path:14` or `path:12-19`.
pub fn place(path: &str, start: u32, end: u32) -> String {
    if start == end { format!("{path}:{start}") } else { format!("{path}:{start}-{end}") }
}

/// Enough of a trace's id to find it by.
pub fn short_id(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

fn quoted_commit<'a>(reply: &'a Reply, claim: &Claim) -> Option<&'a Commit> {
    reply.commits.iter().find(|commit| Some(&commit.hash) == claim.commit.as_ref())
}

fn subject(commit: &Commit) -> &str {
    commit.message.lines().next().unwrap_or_default()
}

/// How the answer came about: `3 of 3 quotes verified · no model used`.
fn basis(reply: &Reply) -> String {
    let verified = reply.claims.iter().filter(|claim| claim.verified).count();
    let quotes = (!reply.claims.is_empty())
        .then(|| format!("{verified} of {} verified", terminal::count(reply.claims.len(), "quote")));
    let models = if reply.models.is_empty() { "no model used".to_owned() } else { reply.models.join(", ") };
    quotes.into_iter().chain([models]).collect::<Vec<_>>().join(" · ")
}

/// What a reader must know besides the answer, each with a label.
fn caveats(reply: &Reply) -> Vec<(&'static str, String)> {
    let mut caveats = Vec::new();
    let scope = if reply.repositories.len() > 1 { "these repositories" } else { "this repository" };
    if !reply.found && !reply.extractive {
        caveats.push(("Not found", format!("Nothing in {scope} matches the question well")));
    }
    if !reply.absent_words.is_empty() && (reply.found || !reply.extractive) {
        let verb = if reply.absent_words.len() == 1 { "appears" } else { "appear" };
        caveats.push((
            "Not found",
            format!("\"{}\" {verb} nowhere in {scope}", reply.absent_words.join("\", \"")),
        ));
    }
    if !reply.unknown_names.is_empty() {
        caveats.push((
            "Doubtful",
            format!("The answer names `{}`, not found in {scope}", reply.unknown_names.join("`, `")),
        ));
    }
    if reply.found || !reply.extractive {
        caveats.extend(reply.known_gaps.iter().map(|gap| ("Gaps", gap.clone())));
    }
    for group in reply.failures.chunk_by(|a, b| a.cause == b.cause) {
        let stages: Vec<&str> = group.iter().map(|failure| failure.stage.as_str()).collect();
        let noun = if stages.len() == 1 { "Stage" } else { "Stages" };
        caveats.push(("Degraded", format!("{noun} `{}` failed: {}", stages.join("`, `"), group[0].cause)));
    }
    caveats.extend(reply.warnings.iter().map(|warning| ("Note", warning.clone())));
    caveats
}
