//! A file's text, addressed by rows that count from 0.

use std::ops::Range;

pub struct Lines<'a> {
    pub text: &'a str,
    /// The offset of each row, and then the length of the text.
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut starts = vec![0];
        starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        if starts.last() != Some(&text.len()) {
            starts.push(text.len());
        }
        Self { text, starts }
    }

    /// As many as `str::lines` yields.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The offset of a row; past the last row, the length of the text.
    pub fn start(&self, row: usize) -> usize {
        self.starts.get(row).copied().unwrap_or(self.text.len())
    }

    pub fn row_at(&self, offset: usize) -> usize {
        (self.starts.partition_point(|&start| start <= offset) - 1).min(self.count().saturating_sub(1))
    }

    /// Empty where the range is backwards or splits a character, as a confused grammar's can.
    pub fn slice(&self, bytes: Range<usize>) -> &'a str {
        self.text.get(bytes).unwrap_or_default()
    }

    /// A row without the white space at its end.
    pub fn row(&self, row: usize) -> &'a str {
        self.slice(self.start(row)..self.start(row + 1)).trim_end()
    }

    pub fn is_blank(&self, row: usize) -> bool {
        self.row(row).is_empty()
    }

    pub fn bytes_in(&self, rows: Range<usize>) -> usize {
        self.start(rows.end) - self.start(rows.start)
    }

    /// Whether only indentation comes before the offset on its row.
    pub fn opens_row(&self, offset: usize) -> bool {
        let before = self.slice(0..offset).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }
}

/// The line number that the contract gives to a row.
pub fn line_number(row: usize) -> u32 {
    u32::try_from(row + 1).unwrap_or(u32::MAX)
}

/// At most `limit` bytes from the start of the text, in whole characters.
pub fn clip(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}
