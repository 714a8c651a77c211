//! Works out a file's two versions from a patch and one of them.

use inquest_commits::patch::{FilePatch, Hunk};

/// How far from the line that a hunk names its lines are looked for.
const FARTHEST: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// `None` if the text lacks the lines that a hunk replaces.
pub fn apply(patch: &FilePatch, text: &str, direction: Direction) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let mut result: Vec<&str> = Vec::new();
    let mut copied = 0;
    for hunk in &patch.hunks {
        let (start, taken, given) = match direction {
            Direction::Forwards => (hunk.old_start, side(hunk, '-'), side(hunk, '+')),
            Direction::Backwards => (hunk.new_start, side(hunk, '+'), side(hunk, '-')),
        };
        let expected = start.saturating_sub(1);
        let near =
            (0..FARTHEST).flat_map(|away| [expected.checked_add(away), expected.checked_sub(away)]).flatten();
        let fits = |&at: &usize| at >= copied && lines.get(at..).is_some_and(|rest| rest.starts_with(&taken));
        let at = near.into_iter().find(fits)?;
        result.extend(&lines[copied..at]);
        result.extend(given);
        copied = at + taken.len();
    }
    result.extend(&lines[copied..]);
    Some(result.into_iter().flat_map(|line| [line, "\n"]).collect())
}

/// The lines with this mark, and the context.
fn side(hunk: &Hunk, mark: char) -> Vec<&str> {
    hunk.lines.iter().filter(|(own, _)| [mark, ' '].contains(own)).map(|(_, line)| line.as_str()).collect()
}

#[test]
fn a_patch_applies_both_ways_where_its_lines_have_moved() {
    let patch = inquest_commits::patch::parse("--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n").remove(0);
    assert_eq!(apply(&patch, "top\na\nb\n", Direction::Forwards).unwrap(), "top\na\nc\n");
    assert_eq!(apply(&patch, "a\nc\n", Direction::Backwards).unwrap(), "a\nb\n");
    assert_eq!(apply(&patch, "a\nc\n", Direction::Forwards), None);
}
