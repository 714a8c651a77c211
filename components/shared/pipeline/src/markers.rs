//! Reads and renumbers the markers, such as `[2]`, that tie an answer's statements to claims.

/// Replaces each marker with the number that `renumber` gives it, or with `[?]` if it gives
/// none. `[1, 3]` is two markers. Brackets in code, such as `items[0]`, are left alone.
pub(crate) fn rewrite(answer: &str, mut renumber: impl FnMut(u32) -> Option<usize>) -> String {
    // Some models write their markers in full-width brackets.
    let answer = answer.replace(['【', '［'], "[").replace(['】', '］'], "]");
    let mut written = String::new();
    for (place, part) in answer.split('`').enumerate() {
        if place > 0 {
            written.push('`');
        }
        let mut rest = part;
        let mut after_marker = false;
        while let Some((before, after)) = rest.split_once('[').filter(|_| place % 2 == 0) {
            written += before;
            let chained = after_marker && before.is_empty();
            let marker = after.split_once(']').filter(|(_, after)| chained || !is_index(&written, after));
            let marker = marker.and_then(|(inside, after)| {
                let numbers: Option<Vec<u32>> = inside.split(',').map(|n| n.trim().parse().ok()).collect();
                Some((numbers.filter(|numbers| numbers.iter().all(|n| (1..100).contains(n)))?, after))
            });
            after_marker = marker.is_some();
            let Some((numbers, after)) = marker else {
                written.push('[');
                rest = after;
                continue;
            };
            for number in numbers {
                written += &renumber(number).map_or_else(|| "[?]".to_owned(), |new| format!("[{new}]"));
            }
            rest = after;
        }
        written += rest;
    }
    written
}

/// Brackets that touch a name are an index, unless they end a sentence.
fn is_index(before: &str, after: &str) -> bool {
    let ends_sentence = after.strip_prefix('.').unwrap_or(after).chars().next().is_none_or(|c| c == '\n')
        || after.starts_with(". ");
    before.ends_with(']')
        || (before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_') && !ends_sentence)
}

#[test]
fn markers_are_renumbered_and_code_is_left_alone() {
    let renumber = |n| [3, 1].iter().position(|&old| old == n).map(|place| place + 1);
    let answer =
        "It rounds 【3】, see `a [3]` and items[3][1]. Then it adds [1, 3][7]. Ports [80, 443] [x too[3].";
    assert_eq!(
        rewrite(answer, renumber),
        "It rounds [1], see `a [3]` and items[3][1]. Then it adds [2][1][?]. Ports [80, 443] [x too[1]."
    );
}
