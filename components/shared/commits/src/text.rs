//! Sees a file as lines of words, so that layout and punctuation make no difference.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// Only this much of a line is compared word by word.
const LONGEST_LINE: usize = 400;

/// Legacy encodings lose their non-ASCII letters, which leaves enough to follow a line by.
pub fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned()),
    }
}

/// A line that is not blank.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The offset of its first byte in the file.
    pub start: usize,
    pub text: &'a str,
    /// The same for lines that differ only in spacing, quote marks, commas and semicolons.
    pub fingerprint: u64,
}

impl<'a> Line<'a> {
    /// Its identifiers, numbers and prose words: sorted, and without repeats.
    pub fn words(&self) -> Vec<&'a str> {
        let start = &self.text[..self.text.floor_char_boundary(LONGEST_LINE)];
        let mut words: Vec<_> =
            start.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        words.sort_unstable();
        words.dedup();
        words
    }

    /// How much there is to recognise it by.
    pub fn letters(&self) -> usize {
        self.text.bytes().filter(|b| b.is_ascii_alphanumeric() || !b.is_ascii()).count()
    }
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        let line = &text[start..end];
        if let Some(fingerprint) = fingerprint(line) {
            found.push(Line { start, text: line, fingerprint });
        }
        start = end + 1;
    }
    found
}

fn fingerprint(line: &str) -> Option<u64> {
    let mut hash = 0u64;
    for &byte in line.as_bytes() {
        if !matches!(byte, 0..=b' ' | b'\'' | b'"' | b',' | b';' | 0x80..) {
            hash = (hash.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    // Letters of other scripts count unless `decode` lost some of them.
    if !line.is_ascii() && !line.contains(char::REPLACEMENT_CHARACTER) {
        hash ^= line
            .chars()
            .filter(|c| !c.is_ascii() && c.is_alphanumeric())
            .fold(0u64, |sum, c| sum.rotate_left(7) ^ u64::from(c));
    }
    (hash != 0).then_some(hash)
}

/// The number in the text, from 1, of each of its [`lines`].
pub fn numbers(text: &str, lines: &[Line]) -> Vec<u32> {
    let (mut number, mut counted) = (1, 0);
    let of_line = |line: &Line| {
        number += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..line.start]).count() as u32;
        counted = line.start;
        number
    };
    lines.iter().map(of_line).collect()
}

pub fn is_comment(line: &str) -> bool {
    ["//", "# ", "#:", "/*", "* ", "-- "].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Whether a name stands in a text, and is not only part of a longer one.
pub fn has_name(text: &str, name: &str) -> bool {
    let is_in_name = |c: char| c == '_' || c.is_alphanumeric();
    let mut places = memchr::memmem::find_iter(text.as_bytes(), name.as_bytes());
    !name.is_empty()
        && places
            .any(|at| !text[..at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name))
}

/// The index of the line that starts at `offset`.
pub fn line_at(lines: &[Line], offset: usize) -> Option<usize> {
    lines.binary_search_by_key(&offset, |line| line.start).ok()
}

/// The offset at which the line that holds `offset` ends.
pub fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |length| offset + length)
}

/// A run of old lines and the run of new lines that took its place. Either may be empty.
pub struct Edit {
    pub removed: Range<usize>,
    pub added: Range<usize>,
}

pub fn edits(old: &[Line], new: &[Line]) -> Vec<Edit> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|line| line.fingerprint));
    input.update_after(new.iter().map(|line| line.fingerprint));
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|Hunk { before, after }| Edit { removed: widen(before), added: widen(after) }).collect()
}
