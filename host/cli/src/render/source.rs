//! Lines of source at the terminal.

use inquest_operations::grep::GrepResults;
use inquest_operations::read::Lines;

use crate::terminal::{self, FAINT, PLACE, clip, paint};

/// A file's lines behind their numbers, none of them cut short.
pub fn file(lines: &Lines) -> String {
    let heading = paint(PLACE, &place(&lines.path, lines.start_line, lines.end_line));
    let mut text = format!("{heading} {}\n", paint(FAINT, &format!("of {}", lines.total_lines)));
    let digits = lines.end_line.to_string().len();
    for (number, line) in (lines.start_line..).zip(lines.content.split('\n')) {
        let line = format!("{} {}", paint(FAINT, &format!("{number:>digits$} │")), terminal::clean(line));
        text += line.trim_end();
        text.push('\n');
    }
    text
}

/// Each matching line behind its place, and then how many there are.
pub fn matches(found: &GrepResults, has_several_repositories: bool) -> String {
    let mut text = String::new();
    for line in &found.matches {
        if has_several_repositories {
            text += &paint(FAINT, &format!("{} ", line.repo_name));
        }
        let place = paint(PLACE, &format!("{}:{}:", line.file_path, line.line));
        text += &format!("{place} {}\n", terminal::clean(line.text.trim()));
    }
    text + &paint(FAINT, &found.summary())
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
