//! Checks what a model's prose says of the repository: its names and its line numbers.

use super::Claim;
use crate::Ledger;
use crate::citation::splits_word;
use crate::lists::append_new;
use crate::markdown;

const MOST_NAMES: usize = 50;
const SHORTEST_HASH: usize = 6;
const DASHES: [char; 2] = ['-', '–'];

/// The identifiers and paths in an answer that the evidence does not hold.
pub(super) fn unfamiliar_names(answer: &str, ledger: &Ledger) -> Vec<String> {
    let answer = markdown::without_marks(answer);
    let sources = ledger.evidence.iter().flat_map(|e| [&e.path, &e.name].into_iter().chain(&e.content));
    let commits = ledger.commits.iter().flat_map(|c| c.files_changed.iter().chain([&c.message, &c.hash]));
    let known: Vec<&String> = sources.chain(commits).collect();

    let is_path = |word: &&str| {
        word.rsplit_once('/').is_some_and(|(_, file)| file.contains('.')) && !word.starts_with("//")
    };
    let words = answer.split(|c: char| c.is_whitespace() || "`'\"()[],;*:#".contains(c));
    let paths: Vec<&str> =
        words.map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric())).filter(is_path).collect();
    let rest = paths.iter().fold(answer.clone(), |rest, path| rest.replace(path, " "));
    let mut names = Vec::new();
    append_new(&mut names, inquest_words::symbols(&rest).into_iter().chain(paths));

    let holds = |text: &str, name: &str| {
        text.match_indices(name).any(|(at, _)| !splits_word(text, at) && !splits_word(text, at + name.len()))
    };
    let is_short_hash =
        |name: &str| name.len() >= SHORTEST_HASH && ledger.commits.iter().any(|it| it.hash.starts_with(name));
    names
        .into_iter()
        .filter(|name| !is_short_hash(name) && !known.iter().any(|text| holds(text, name)))
        .take(MOST_NAMES)
        .map(str::to_owned)
        .collect()
}

/// A model is shown no line numbers, so any that it gives is a guess. One after a file's name is
/// dropped, and one after the word "line" becomes `?`, unless a verified quote is on that line.
/// Blocks of code are left as they are.
pub(super) fn without_invented_lines(answer: &str, claims: &[Claim]) -> String {
    let mut written = String::new();
    let mut done = 0;
    for block in markdown::code_blocks(answer) {
        written += &with_checked_lines(&answer[done..block.start], claims);
        written += &answer[block.clone()];
        done = block.end;
    }
    written + &with_checked_lines(&answer[done..], claims)
}

fn with_checked_lines(answer: &str, claims: &[Claim]) -> String {
    let mut written = String::new();
    let mut rest = answer;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        written += &rest[..start];
        let numbers = leading_range(&rest[start..]);
        rest = &rest[start + numbers.len()..];

        let after_file = ends_with_file_name(&written, claims);
        let after_line = ["line", "lines"].contains(&last_word(&written).to_lowercase().as_str());
        if !(after_file || after_line) || are_quoted_lines(numbers, claims) {
            written += numbers;
        } else if after_file {
            // The colon goes too.
            written.pop();
        } else {
            written.push('?');
        }
    }
    written + rest
}

/// The `12` or `12-15` that a text starts with.
fn leading_range(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_digit() && !DASHES.contains(&c)).unwrap_or(text.len());
    text[..end].trim_end_matches(DASHES)
}

fn last_word(text: &str) -> &str {
    text.trim_end_matches(' ')
        .rsplit(|c: char| c.is_whitespace() || "`(".contains(c))
        .next()
        .unwrap_or_default()
}

/// Whether a text ends like `cart.py:`, with the extension of a file that is cited.
fn ends_with_file_name(text: &str, claims: &[Claim]) -> bool {
    let Some((_, extension)) = last_word(text).strip_suffix(':').and_then(|file| file.rsplit_once('.'))
    else {
        return false;
    };
    let mut sources = claims.iter().filter_map(|claim| claim.source.as_ref());
    text.ends_with(':') && sources.any(|source| source.file_path.ends_with(&format!(".{extension}")))
}

/// Whether each end of a range is a line of a verified quote.
fn are_quoted_lines(range: &str, claims: &[Claim]) -> bool {
    let is_quoted = |line: u32| {
        let mut verified =
            claims.iter().filter(|claim| claim.verified).filter_map(|claim| claim.source.as_ref());
        verified.any(|source| (source.start_line..=source.end_line).contains(&line))
    };
    range.split(DASHES).all(|number| number.parse().is_ok_and(is_quoted))
}

#[test]
fn the_marks_of_markdown_are_not_names() {
    let answer = "It is _not_ ***both***.\n\n---\n\n```python title=\"src/a.py\"\nmade_up[1]\n```";
    assert_eq!(unfamiliar_names(answer, &Ledger::default()), ["made_up"]);
}
