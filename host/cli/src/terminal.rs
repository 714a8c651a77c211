//! Writes to the terminal. Text from a repository or a model goes through [`clean`] or [`paint`],
//! so that it cannot move the cursor, change colours or reorder what is shown.

use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use serde::Serialize;
use textwrap::core::display_width;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const PLACE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// Standard output was a pipe that has been closed, as by `head`. That is no failure.
#[derive(Debug)]
pub struct ReaderLeft;

impl std::fmt::Display for ReaderLeft {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the output was closed")
    }
}

impl std::error::Error for ReaderLeft {}

/// Prints a result, ending in one line break. Colour is left out unless it goes to a terminal.
pub fn print(text: &str) -> Result<()> {
    match writeln!(anstream::stdout().lock(), "{}", text.trim_end_matches('\n')) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(ReaderLeft.into()),
        written => written.context("cannot write the result"),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut escaped = String::new();
    // serde_json escapes the ASCII controls and leaves the others, which a terminal also obeys.
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c != '\n' && is_unsafe(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    print(&escaped)
}

/// Prints a line on standard error.
pub fn tell(line: &str) {
    // With nowhere to report it, a failure to report is ignored.
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// Tells the user something that is neither the result nor a failure.
pub fn warn(note: &str) {
    tell(&format!("{} {}", paint(WARNING, "note:"), clean(note)));
}

fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Keeps line breaks, widens tabs, and makes every other control character visible.
pub fn clean(text: &str) -> String {
    let visible = |c| if c != '\n' && is_unsafe(c) { '\u{fffd}' } else { c };
    text.replace("\r\n", "\n").replace('\t', "    ").chars().map(visible).collect()
}

/// Cleans a text, puts it on one line and gives it a style.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", clean(text).replace('\n', " "))
}

/// The columns to lay text out in.
pub fn width() -> usize {
    if std::io::stdout().is_terminal() { textwrap::termwidth().clamp(50, 120) } else { 100 }
}

/// Cleans a text and breaks it into lines. A long word, such as a path, stays whole.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    wrap_styled(&clean(text), columns)
}

/// The same, for what has been through [`paint`].
pub fn wrap_styled(text: &str, columns: usize) -> Vec<String> {
    let options = textwrap::Options::new(columns)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(Into::into).collect()
}

/// Cleans a text and cuts it to fit one line.
pub fn clip(text: &str, columns: usize) -> String {
    let mut line = clean(text).replace('\n', " ");
    let mut used = 0;
    let past = |(_, c): &(usize, char)| {
        used += display_width(c.encode_utf8(&mut [0; 4]));
        used >= columns
    };
    if let Some((end, _)) = line.char_indices().find(past).filter(|_| display_width(&line) > columns) {
        line.replace_range(end.., "…");
    }
    line
}

/// Lines up cells that may have styles. The first row is the header.
pub fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| display_width(cell)).max();
    let widths: Vec<usize> = (0..columns).map(|column| widest(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for (place, row) in rows.iter().enumerate() {
        let pad = |(cell, width): (&String, &usize)| {
            format!("{cell}{}", " ".repeat(width + 2 - display_width(cell)))
        };
        let line: String = row.iter().zip(&widths).map(pad).collect();
        let style = if place == 0 { FAINT } else { PLAIN };
        text += &format!("{style}{}{style:#}", line.trim_end());
        text.push('\n');
    }
    text
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn duration(milliseconds: u64) -> String {
    if milliseconds < 1_000 {
        format!("{milliseconds} ms")
    } else {
        format!("{:.1} s", milliseconds as f64 / 1e3)
    }
}

#[test]
fn controls_become_visible_and_a_cut_never_splits_a_character() {
    assert_eq!(clean("a\u{1b}[2J\u{9b}\u{202e}\r\nb\tc"), "a\u{fffd}[2J\u{fffd}\u{fffd}\nb    c");
    assert_eq!([5, 6, 8].map(|columns| clip("日本語ab", columns)), ["日本…", "日本…", "日本語ab"]);
}
