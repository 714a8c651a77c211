//! Compares two texts line by line, for people to read.

use imara_diff::{Algorithm, Diff, InternedInput};

/// How many unchanged lines are shown on each side of an edit.
const CONTEXT: u32 = 3;

#[derive(Debug, PartialEq)]
pub struct Hunk {
    /// The numbers of its first line on each side, from 1.
    pub old_start: u32,
    pub new_start: u32,
    /// Each starts with `+`, `-` or a space.
    pub lines: Vec<String>,
}

pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);

    let marked = |mark: char, lines: &[&str], start: u32, end: u32| {
        Vec::from_iter(
            lines.iter().take(end as usize).skip(start as usize).map(|line| format!("{mark}{line}")),
        )
    };
    let edits = Vec::from_iter(diff.hunks());
    let hunk = |near: &[imara_diff::Hunk]| {
        let lead = near[0].before.start.min(CONTEXT);
        let mut done = near[0].before.start - lead;
        let mut hunk =
            Hunk { old_start: done + 1, new_start: near[0].after.start - lead + 1, lines: Vec::new() };
        for edit in near {
            hunk.lines.extend(marked(' ', &old, done, edit.before.start));
            hunk.lines.extend(marked('-', &old, edit.before.start, edit.before.end));
            hunk.lines.extend(marked('+', &new, edit.after.start, edit.after.end));
            done = edit.before.end;
        }
        hunk.lines.extend(marked(' ', &old, done, done + CONTEXT));
        hunk
    };
    edits.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT).map(hunk).collect()
}

#[test]
fn edits_that_are_far_apart_get_a_hunk_each() {
    let found = hunks("a\nb\nc\nd\ne\nf\ng\nh\ni\n", "A\nA\nb\nc\nd\ne\nf\ng\nh\n");
    let shown = Vec::from_iter(found.iter().map(|it| (it.old_start, it.new_start, it.lines.concat())));
    assert_eq!(shown, [(1, 1, "-a+A+A b c d".to_owned()), (6, 7, " f g h-i".to_owned())]);
}
