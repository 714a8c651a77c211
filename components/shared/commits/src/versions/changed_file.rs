//! One file, before and after a change.

use std::ops::Range;

use crate::text;

#[derive(Clone, Debug)]
pub struct ChangedFile {
    /// Relative to the history's root. For a file that was deleted, the path that it had.
    pub path: String,
    /// The path that it had before, which differs if it was renamed.
    pub old_path: String,
    /// `None` on the side that lacks it.
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

impl ChangedFile {
    /// The new number of an old line that no edit touched. Blank lines may have come or gone without an edit.
    pub fn kept_line(old: &str, new: &str, line: u32) -> u32 {
        let (old_lines, new_lines) = (text::lines(old), text::lines(new));
        let place = text::numbers(old, &old_lines).partition_point(|number| *number < line);
        let before = text::edits(&old_lines, &new_lines).into_iter().rfind(|edit| edit.removed.end <= place);
        let place = before.map_or(place, |edit| edit.added.end + (place - edit.removed.end));
        text::numbers(new, &new_lines).get(place).copied().unwrap_or(line)
    }

    /// The numbers of each run of old lines, and of the new lines that took its place. An empty run starts at the
    /// line after the place. Spacing, quote marks and blank lines make no difference.
    pub fn edits(old: &str, new: &str) -> Vec<(Range<u32>, Range<u32>)> {
        let (old_lines, new_lines) = (text::lines(old), text::lines(new));
        let (old_numbers, new_numbers) = (text::numbers(old, &old_lines), text::numbers(new, &new_lines));
        let numbered = |run: Range<usize>, numbers: &[u32]| match numbers.get(run.clone()) {
            Some([first, .., last]) => *first..last + 1,
            Some([only]) => *only..only + 1,
            _ => {
                let after = run.start.checked_sub(1).map_or(1, |before| numbers[before] + 1);
                after..after
            }
        };
        let edits = text::edits(&old_lines, &new_lines).into_iter();
        edits.map(|edit| (numbered(edit.removed, &old_numbers), numbered(edit.added, &new_numbers))).collect()
    }
}
