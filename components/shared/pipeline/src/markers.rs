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
        let is_code = place % 2 == 1;
        if is_code {
            written += part;
        } else {
            rewrite_prose(part, &mut written, &mut renumber);
        }
    }
    written
}

fn rewrite_prose(prose: &str, written: &mut String, renumber: &mut impl FnMut(u32) -> Option<usize>) {
    let mut rest = prose;
    let mut after_marker = false;
    while let Some((before, after_bracket)) = rest.split_once('[') {
        *written += before;
        // The `[2]` of `[1][2]` would otherwise be taken for an index.
        let follows_marker = after_marker && before.is_empty();
        let marker =
            read_marker(after_bracket).filter(|(_, after)| follows_marker || !is_index(written, after));
        after_marker = marker.is_some();
        let Some((numbers, after)) = marker else {
            written.push('[');
            rest = after_bracket;
            continue;
        };
        for number in numbers {
            *written += &renumber(number).map_or_else(|| "[?]".to_owned(), |new| format!("[{new}]"));
        }
        rest = after;
    }
    *written += rest;
}

/// The numbers of a text that starts like `1, 3]`, and what follows the bracket.
/// A number of 100 or more is taken for something else, such as a port.
fn read_marker(text: &str) -> Option<(Vec<u32>, &str)> {
    let (inside, after) = text.split_once(']')?;
    let numbers: Vec<u32> =
        inside.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    numbers.iter().all(|number| (1..100).contains(number)).then_some((numbers, after))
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
