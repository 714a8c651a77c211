//! Picks the words of a passage that a lead sentence repeats.

/// Words that only give code its shape.
const STRUCTURE: [&str; 7] = ["", "else", "try", "do", "finally", "begin", "end"];

/// The line at `focus`, or the next that says something if that one is only `} else {` or the like.
pub fn line_of_code(passage: &str, focus: usize) -> Option<&str> {
    let says_something =
        |line: &&str| line.split(|it: char| !it.is_alphanumeric()).any(|word| !STRUCTURE.contains(&word));
    passage.lines().skip(focus).find(says_something)
}

/// The line at `focus` with the rest of its sentences. A heading gives way to the text under it.
pub fn sentences(passage: &str, focus: usize) -> Option<String> {
    let lines = Vec::from_iter(passage.lines().map(str::trim));
    let is_text = |at: usize| {
        !lines[at].is_empty() && !["#", "```", "---", "==="].iter().any(|mark| lines[at].starts_with(mark))
    };
    let goes_on = |at: usize| {
        is_text(at)
            && is_text(at + 1)
            && !lines[at].ends_with(['.', ':', '!', '?', '|', ';', '{', '}'])
            && !["- ", "* ", "|"].iter().any(|mark| lines[at + 1].starts_with(mark))
    };
    let mut first = (focus..lines.len()).find(|&at| is_text(at))?;
    let mut last = first;
    if first > 0 && goes_on(first - 1) {
        first -= 1;
    }
    while last + 1 < lines.len() && goes_on(last) {
        last += 1;
    }
    Some(lines[first..=last].join(" "))
}

#[test]
fn a_line_that_says_nothing_gives_way_to_the_next() {
    let code = "} else {\n  try {\n    refuse(path)\n";
    assert_eq!(line_of_code(code, 0), Some("    refuse(path)"));
    assert_eq!(line_of_code(code, 3), None);
}

#[test]
fn a_wrapped_sentence_is_whole_and_a_row_of_a_table_stands_alone() {
    let docs = "## Vans\n\nA van is loaded\nfrom the back.\nIt leaves at six.\n\n| a | 1 |\n| b | 2 |\n";
    for focus in [0, 2, 3] {
        assert_eq!(sentences(docs, focus).as_deref(), Some("A van is loaded from the back."));
    }
    assert_eq!(sentences(docs, 7).as_deref(), Some("| b | 2 |"));
}
