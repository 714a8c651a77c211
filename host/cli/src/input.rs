//! Reads what a user gives a command besides its flags.

use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result};
use inquest_engine::check_question;

/// More than any question or graph call may have, and little enough to hold.
pub const MOST_INPUT_BYTES: u64 = 8 << 20;

/// The words of a question as one text. A lone `-` reads it from standard input.
pub async fn question(words: &[String]) -> Result<String> {
    let text = or_standard_input(words.join(" ")).await?;
    check_question(&text)?;
    Ok(text)
}

pub async fn or_standard_input(text: String) -> Result<String> {
    if text != "-" {
        return Ok(text);
    }
    let read = || {
        let mut bytes = Vec::new();
        std::io::stdin().take(MOST_INPUT_BYTES).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = tokio::task::spawn_blocking(read).await?.context("cannot read standard input")?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// `FILE`, `FILE:LINE` or `FILE:LINE-LINE`. A compiler's `FILE:LINE:COLUMN` means that line.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    file: String,
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((file, lines)) = split_lines(text.trim_end_matches(':')) else {
            return Ok(Self { file: text.to_owned(), start_line: None, end_line: None });
        };
        let (file, lines) = split_lines(file).unwrap_or((file, lines));
        let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
        let number =
            |digits: &str| digits.parse().map_err(|_| "give lines as in src/cart.py:12 or src/cart.py:12-40");
        let end_line = if end.is_empty() { None } else { Some(number(end)?) };
        Ok(Self { file: file.to_owned(), start_line: Some(number(start)?), end_line })
    }
}

/// Splits at the last colon, if only digits and dashes follow it.
fn split_lines(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(':').filter(|(_, lines)| lines.chars().all(|c| c.is_ascii_digit() || c == '-'))
}

impl Place {
    /// The path to look up in an index. Unless a repository is named, a file that can be reached from the current
    /// folder is meant, as it would be by any other command. Otherwise the path starts at the repository's root.
    pub fn path(&self, names_repository: bool) -> String {
        let file = Path::new(&self.file);
        let starts_here = !names_repository || file.is_absolute() || file.starts_with("..");
        let whole = dunce::canonicalize(file).ok().filter(|_| starts_here);
        whole.map_or_else(|| self.file.clone(), |whole| whole.to_string_lossy().into_owned())
    }
}

#[test]
fn a_place_has_no_lines_one_line_or_a_range() {
    let read = |text: &str| text.parse().map(|place: Place| (place.file, place.start_line, place.end_line));
    assert_eq!(read("a.py"), Ok(("a.py".into(), None, None)));
    assert_eq!(read("a:b.py:7"), Ok(("a:b.py".into(), Some(7), Some(7))));
    assert_eq!(read("a.py:7-9"), Ok(("a.py".into(), Some(7), Some(9))));
    assert_eq!(read("a.py:7-"), Ok(("a.py".into(), Some(7), None)));
    assert_eq!(read("a.py:7:15:"), Ok(("a.py".into(), Some(7), Some(7))));
    assert!(read("a.py:-3").is_err() && read("a.py:99999999999").is_err());
}
