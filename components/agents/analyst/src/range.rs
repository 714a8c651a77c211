//! Finds the text between a claim's first words and its last.

use std::ops::Range;

/// A quote that is there more often than this says little about where it is.
const MOST_PLACES: usize = 50;

/// The shortest run of whole lines that starts with `first` and ends with `last`, however they are spaced. It is just
/// the lines of `first` if `last` is empty or does not follow it.
pub fn between<'a>(text: &'a str, first: &str, last: &str) -> Option<&'a str> {
    let squeezed = Squeezed::new(text);
    let mut starts = squeezed.places_of(first);
    // `return total` means that line, and not `return total + tax`.
    starts.sort_by_key(|start| whole_lines(text, start.clone()).trim().len() != start.len());
    let ends = squeezed.places_of(last);
    let closes_block = !last.chars().any(char::is_alphanumeric) || last.trim() == "end";
    let ranges = starts.iter().filter_map(|start| {
        let depth = indentation(text, start.start);
        let fits = |end: &&Range<usize>| {
            let starts_its_line =
                text[..end.start].rsplit('\n').next().is_some_and(|before| before.trim().is_empty());
            end.end >= start.end
                && end.start >= start.start
                && (!closes_block || (starts_its_line && indentation(text, end.start) <= depth))
        };
        Some(start.start..ends.iter().find(fits)?.end)
    });
    let range = ranges.min_by_key(Range::len).or(starts.first().cloned())?;
    Some(whole_lines(text, range).trim())
}

fn whole_lines(text: &str, range: Range<usize>) -> &str {
    let end = text[range.end..].find('\n').map_or(text.len(), |length| range.end + length);
    &text[line_start(text, range.start)..end]
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn indentation(text: &str, at: usize) -> usize {
    text[line_start(text, at)..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// A text without its white space.
struct Squeezed<'a> {
    original: &'a str,
    text: String,
    /// Where each byte is in the original.
    origins: Vec<usize>,
}

impl<'a> Squeezed<'a> {
    fn new(original: &'a str) -> Self {
        let kept = || original.char_indices().filter(|(_, character)| !character.is_whitespace());
        let origins = kept().flat_map(|(at, character)| at..at + character.len_utf8()).collect();
        Self { original, text: kept().map(|(_, character)| character).collect(), origins }
    }

    /// In the original. `x = 1` is not found in `x = 10`.
    fn places_of(&self, quote: &str) -> Vec<Range<usize>> {
        let is_clipped = quote.ends_with('…');
        let wanted: String = quote.trim_end_matches('…').split_whitespace().collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let splits_word =
            |at: usize| self.original[..at].ends_with(in_word) && self.original[at..].starts_with(in_word);
        let places = self
            .text
            .match_indices(&wanted)
            .map(|(at, _)| self.origins[at]..self.origins[at + wanted.len() - 1] + 1);
        places
            .filter(|it| !splits_word(it.start) && (is_clipped || !splits_word(it.end)))
            .take(MOST_PLACES)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::between;

    const CODE: &str = "fn a() {\n    if ready {\n        send(10);\n    }\n    log(\"é\");\n}\nfn b() {\n    if ready {\n        stop();\n    }\n}";

    #[test]
    fn a_closing_bracket_is_that_of_the_first_line() {
        assert_eq!(between(CODE, "fn a() {", "}").unwrap().lines().count(), 6);
    }

    #[test]
    fn the_last_line_tells_apart_two_that_are_alike() {
        assert_eq!(between(CODE, "if ready{", "stop();"), Some("if ready {\n        stop();"));
    }

    #[test]
    fn an_end_that_is_not_there_leaves_the_first_line_and_an_altered_start_leaves_nothing() {
        assert_eq!(between(CODE, "log(\"é\")", "send(10);"), Some("log(\"é\");"));
        assert_eq!([between(CODE, "send(1", ""), between(CODE, "", "}")], [None, None]);
    }
}
