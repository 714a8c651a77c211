//! Renumbers the markers, such as `[2]`, that tie an answer's statements to claims.

use crate::markdown::{Run, is_index, runs, stretches_of_prose};

/// Brackets around a larger number that is no claim's are left alone: it may be a status or a port.
const LARGEST_UNKNOWN: u32 = 99;

/// Replaces each marker with the number that `renumber` gives it, or with `[?]` if it gives
/// none. `[1, 3]` is two markers. Brackets in code, such as `items[0]`, are left alone.
pub(crate) fn rewrite(answer: &str, mut renumber: impl FnMut(u32) -> Option<usize>) -> String {
    let mut written = String::new();
    let mut done = 0;
    let stretches = stretches_of_prose(answer).into_iter();
    for Run { place, numbers } in stretches.flat_map(|stretch| runs(answer, stretch)) {
        written += &answer[done..place.start];
        // Full-width brackets may touch a name anywhere, and the plain ones that replace them may not.
        if is_index(&written, &answer[place.end..]) {
            written.push(' ');
        }
        for number in numbers {
            written += &match (number.and_then(&mut renumber), number) {
                (Some(new), _) => format!("[{new}]"),
                (None, Some(old)) if old > LARGEST_UNKNOWN => format!("[{old}]"),
                (None, _) => "[?]".to_owned(),
            };
        }
        done = place.end;
    }
    written + &answer[done..]
}

#[test]
fn markers_are_renumbered_and_code_is_left_alone() {
    let renumber = |n| [3, 1, 2].iter().position(|&old| old == n).map(|place| place + 1);
    for (answer, expected) in [
        (
            "It rounds 【3】, see `a [3]` and items[3][1] too.",
            "It rounds [1], see `a [3]` and items[3][1] too.",
        ),
        (
            "It adds [1, 3][7]. Ports [80, 443] [404] [x too[3].",
            "It adds [2][1][?]. Ports [80, 443] [404] [x too[1].",
        ),
        ("It is signed[1][2].", "It is signed[2][3]."),
        ("It is signed【1】【2】. And sent【3】 on.", "It is signed[2][3]. And sent [1] on."),
        ("It is signed [1-2].", "It is signed [2][3]."),
        (
            "A ` tick [1]\n\n~~~python title=\"a.py\"\na [1]\n~~~",
            "A ` tick [2]\n\n~~~python title=\"a.py\"\na [1]\n~~~",
        ),
    ] {
        assert_eq!(rewrite(answer, renumber), expected);
    }
}
