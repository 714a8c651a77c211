//! Tells the brackets that cite a claim, such as `[2]`, from those that index a list.

use std::ops::Range;

const OPENING: [char; 3] = ['[', '【', '［'];
const CLOSING: [char; 3] = [']', '】', '］'];
/// Among others in one pair of brackets, a larger number is taken for something else, such as a port.
const LARGEST_IN_LIST: u32 = 99;
const LARGEST: u32 = 999;
const LONGEST_RANGE: u32 = 20;
/// In bytes, between one pair of brackets.
const LONGEST_LIST: usize = 120;

/// Markers with nothing between them: `[1][2]`, `[1, 2]` or `[1-2]`.
pub(crate) struct Run {
    pub place: Range<usize>,
    /// `None` stands for `[?]`.
    pub numbers: Vec<Option<u32>>,
}

/// Those in one stretch of `text` that is not code.
pub(crate) fn runs(text: &str, stretch: Range<usize>) -> Vec<Run> {
    let mut found = Vec::new();
    let mut at = stretch.start;
    while let Some(offset) = text[at..stretch.end].find(OPENING) {
        let start = at + offset;
        let mut run = Run { place: start..start, numbers: Vec::new() };
        while let Some((numbers, length)) = read_pair(&text[run.place.end..stretch.end]) {
            run.numbers.extend(numbers);
            run.place.end += length;
        }
        at = text.ceil_char_boundary(run.place.end.max(start + 1));
        let is_full_width = !text[start..].starts_with('[');
        if !run.numbers.is_empty() && (is_full_width || !is_index(&text[..start], &text[run.place.end..])) {
            found.push(run);
        }
    }
    found
}

/// The numbers in the pair of brackets that a text starts with, and its length.
fn read_pair(text: &str) -> Option<(Vec<Option<u32>>, usize)> {
    let rest = text.strip_prefix(OPENING)?;
    let inside = &rest[..rest[..rest.floor_char_boundary(LONGEST_LIST)].find(CLOSING)?];
    let length = text.len() - rest[inside.len()..].strip_prefix(CLOSING)?.len();
    if inside == "?" {
        return Some((vec![None], length));
    }
    let mut numbers = Vec::new();
    for part in inside.split([',', '，', '、']) {
        let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (first, last): (u32, u32) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        if first == 0 || last.checked_sub(first)? >= LONGEST_RANGE {
            return None;
        }
        numbers.extend((first..=last).map(Some));
    }
    let largest = if numbers.len() == 1 { LARGEST } else { LARGEST_IN_LIST };
    numbers.iter().flatten().all(|number| *number <= largest).then_some((numbers, length))
}

/// Brackets that touch a name are an index, unless they end a sentence, a line or the cell of a table.
pub(crate) fn is_index(before: &str, after: &str) -> bool {
    let after = after.trim_start_matches(['*', '_']);
    let ends_sentence = match after.strip_prefix(['.', '!']) {
        Some(rest) => rest.trim_start_matches(['*', '_']).chars().next().is_none_or(char::is_whitespace),
        None => after.trim_start_matches(' ').chars().next().is_none_or(|c| "\r\n|。".contains(c)),
    };
    let touches_name = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    before.ends_with(']') || (touches_name && !ends_sentence)
}
