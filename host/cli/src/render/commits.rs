//! A list of commits at the terminal.

use inquest_operations::history::Commits;

use super::rows::Rows;
use crate::terminal::{self, FAINT, PLACE, PLAIN, STRONG, paint};

/// Of each message's body. `--json` has the rest.
const MOST_LINES: usize = 12;
const INDENT: &str = "    ";

pub fn commits(found: &Commits, name_repositories: bool) -> String {
    let mut text = String::new();
    for commit in &found.commits {
        let (subject, body) = commit.message.split_once('\n').unwrap_or((&commit.message, ""));
        let repository = if name_repositories { format!(" in {}", commit.repo_name) } else { String::new() };
        let origin = format!("{:.10} {}{repository}", commit.timestamp, commit.author);
        text += &format!("{} {}\n", paint(PLACE, &format!("{:.10}", commit.hash)), paint(FAINT, &origin));
        text += &format!("{INDENT}{}\n", paint(STRONG, subject));
        let mut lines = terminal::wrap(body.trim(), terminal::width() - INDENT.len());
        lines.retain(|line| !line.is_empty());
        for line in lines.iter().take(MOST_LINES) {
            text += &format!("{INDENT}{line}\n");
        }
        if lines.len() > MOST_LINES {
            text += &format!("{INDENT}{}\n", paint(FAINT, "…"));
        }
        text.push('\n');
    }
    if found.commits.is_empty() {
        text += "No commit was found.\n";
    }
    let mut gaps = Rows::default();
    found.gaps.iter().for_each(|gap| gaps.prose("Gaps", PLAIN, gap));
    text + &gaps.finish()
}
