//! Scans text without allocating.

use std::ops::Range;

/// Whether a word is in a list of words with single spaces between them.
pub(super) fn listed(list: &str, word: &str) -> bool {
    // The first test is much the faster, and nearly always settles it.
    list.contains(word) && list.as_bytes().split(|byte| *byte == b' ').any(|known| known == word.as_bytes())
}

/// The longest runs of the bytes that `belongs` accepts. It must treat all bytes beyond ASCII alike.
pub fn runs(
    text: &str,
    within: Range<usize>,
    belongs: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..within.end];
    let mut at = within.start;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| belongs(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..at)
    })
}
