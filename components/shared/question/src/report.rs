//! Reads pasted text as a bug report: a title, prose, code, error messages and logs.

/// A first paragraph with no more bytes than this may be one sentence that was wrapped.
const LONGEST_WRAPPED_QUESTION: usize = 300;
/// A report has at least this many keywords of its author's.
const FEWEST_KEYWORDS: usize = 8;
/// A heading of a template has no more words than this, and neither has a line that gives a version.
const LONGEST_LABEL: usize = 6;
/// How the name of an error ends, or the word that a log puts before one.
const ERROR_LABELS: [&str; 6] = ["error", "exception", "warning", "panic", "fatal", "failed"];

/// What a line of a question is. A question of one line is all prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Title,
    Prose,
    Code,
    /// The line that says what went wrong.
    Message,
    /// The frames of a stack trace, and other output.
    Log,
}

/// The lines that say something about the problem. Headings, check lists, versions, comments and links are
/// left out.
pub fn parts(text: &str) -> Vec<(Part, String)> {
    if is_one_sentence(text) {
        return vec![(Part::Prose, text.to_owned())];
    }
    let mut parts = Vec::new();
    let mut is_fenced = false;
    let mut follows_python_frame = false;
    for (number, line) in without_comments(text).lines().enumerate() {
        let bare = line.trim();
        if bare.starts_with("```") && bare.matches("```").count() == 1 {
            is_fenced = !is_fenced;
            continue;
        }
        let part = if is_frame(bare) {
            Some(Part::Log)
        } else if number == 0 {
            Some(Part::Title)
        } else if is_message(bare) {
            Some(Part::Message)
        } else if follows_python_frame || is_logged(bare) {
            Some(Part::Log)
        } else if bare.is_empty() || is_version(bare) || (!is_fenced && is_template(bare)) {
            None
        } else if is_fenced || is_code(bare) {
            Some(Part::Code)
        } else {
            Some(Part::Prose)
        };
        follows_python_frame = bare.starts_with("File \"") || bare.starts_with("--");
        parts.extend(part.map(|part| (part, without_links(bare))));
    }
    parts
}

/// Whether it has a title and enough of its author's own words. A trace or a log by itself has not.
pub fn is_report(parts: &[(Part, String)]) -> bool {
    let has = |wanted: Part| parts.iter().any(|(part, _)| *part == wanted);
    let has_log = has(Part::Log);
    let is_written = |(part, line): &&(Part, String)| match part {
        Part::Title => !has_log || !is_message(line),
        // Some traces have lines that look like code, or like words with no grammar.
        Part::Prose => !has_log || line.split(' ').any(inquest_words::is_stop_word),
        Part::Code => !has_log,
        Part::Message | Part::Log => false,
    };
    let written: Vec<&str> = parts.iter().filter(is_written).map(|(_, line)| line.as_str()).collect();
    has(Part::Title) && inquest_words::keywords(&written.join("\n")).len() >= FEWEST_KEYWORDS
}

fn is_one_sentence(text: &str) -> bool {
    let goes_on = |line: &str| line.starts_with(char::is_lowercase) && !is_code(line) && !is_frame(line);
    !text.contains('\n') || (text.len() <= LONGEST_WRAPPED_QUESTION && text.lines().skip(1).all(goes_on))
}

fn without_comments(text: &str) -> String {
    let mut pieces = text.split("<!--");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| kept + piece.split_once("-->").map_or(piece, |(_, after)| after))
}

fn without_links(line: &str) -> String {
    let words = line.split_whitespace().filter(|word| !word.starts_with("!["));
    let before_link = |word| str::split(word, "https://").flat_map(|text| text.split("http://")).next();
    words.filter_map(before_link).collect::<Vec<_>>().join(" ")
}

fn is_frame(line: &str) -> bool {
    let has_line_number = |word: &str| {
        let before_digit = |(at, _): (usize, &str)| word[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        word.contains('.') && !word.contains("://") && word.match_indices(':').any(before_digit)
    };
    let starts_with_place = line.split_whitespace().next().is_some_and(has_line_number);
    line.starts_with("File \"")
        || line.starts_with("Traceback (")
        || (line.starts_with("at ") && line.contains([':', '(']))
        || (line.starts_with("from ") && line.contains(":in "))
        || (starts_with_place && !is_message(line))
}

/// As `ValueError: no such cart` is, or `error: no such cart`.
fn is_message(line: &str) -> bool {
    line.match_indices(": ").take(3).any(|(at, _)| {
        let label = line[..at].to_lowercase();
        label.split_whitespace().count() <= 3 && ERROR_LABELS.iter().any(|ending| label.ends_with(ending))
    })
}

/// Whether it starts with a date or a time.
fn is_logged(line: &str) -> bool {
    let first = line.trim_start_matches('[').split(' ').next().unwrap_or_default();
    first.starts_with(|c: char| c.is_ascii_digit()) && first.matches([':', '-', '/']).count() >= 2
}

fn is_version(line: &str) -> bool {
    let is_number = |word: &str| {
        let mut numbers = word.trim_start_matches(['v', '^', '~']).split('.');
        numbers.next().is_some_and(|first| first.parse::<u32>().is_ok())
            && numbers.next().is_some_and(|second| second.starts_with(|c: char| c.is_ascii_digit()))
    };
    line.split_whitespace().count() <= LONGEST_LABEL
        && !line.contains(" = ")
        && line.split([' ', '=', '@', ':', '"', '`']).any(is_number)
}

fn is_template(line: &str) -> bool {
    let is_bold = line.starts_with("**") && line.trim_end_matches([':', '?']).ends_with("**");
    let is_tag = line.starts_with('<') && line.ends_with('>');
    let is_check_box = line.get(1..5).is_some_and(|mark| [" [ ]", " [x]", " [X]"].contains(&mark));
    let words = line.split_whitespace().count();
    let is_label = words <= LONGEST_LABEL / 2
        && line.starts_with(char::is_uppercase)
        && line.chars().skip(1).all(|c| c.is_ascii_lowercase() || " :".contains(c));
    line.starts_with('#') || is_bold || is_tag || is_check_box || is_label
}

fn is_code(line: &str) -> bool {
    let marks = line.matches(['(', ')', '=', '{', '}', '[', ']', ';']).count();
    [">>>", "$ ", "import ", "class ", "def "].iter().any(|start| line.starts_with(start))
        || (line.starts_with("from ") && line.contains(" import "))
        || (marks >= 1 && 3 * marks >= line.split_whitespace().count() && !line.ends_with(['.', '?']))
}

#[test]
fn a_report_is_cut_into_its_parts_and_loses_its_template() {
    let report = "Totals are a cent off\n### What happened?\n<!-- Please\nbe brief -->\n- [x] I searched\n\
        It rounds twice, see https://example.com/a\n```python\ncart.total()\n```\n\
        Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    go on\nValueError: off by one\n\
        shop version: 1.2.3";
    let found = parts(report);
    let found: Vec<_> = found.iter().map(|(part, text)| (*part, text.trim())).collect();
    let expected = [
        (Part::Title, "Totals are a cent off"),
        (Part::Prose, "It rounds twice, see"),
        (Part::Code, "cart.total()"),
        (Part::Log, "Traceback (most recent call last):"),
        (Part::Log, "File \"a.py\", line 3, in f"),
        (Part::Log, "go on"),
        (Part::Message, "ValueError: off by one"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_wrapped_sentence_has_no_title() {
    assert_eq!(parts("how is the tax\nof a cart rounded?")[0].0, Part::Prose);
}

#[test]
fn a_trace_is_a_report_only_with_its_authors_words() {
    let trace = "panic: runtime error: invalid memory address or nil pointer dereference\n\
        goroutine 1 [running]:\nshop.(*Cart).Total(0x0)\n\t/app/shop/cart.go:12 +0x1d";
    assert!(!is_report(&parts(trace)) && !is_report(&parts(&format!("why does this crash?\n{trace}"))));
    let words = "Empty carts crash\nIt happens when a guest opens the basket page before adding a product.";
    assert!(is_report(&parts(&format!("{words}\n{trace}"))));
}
