//! The citation check: finds a quote in its evidence and derives its lines.

use std::ops::Range;

/// A quote with fewer letters and digits than this, such as `};`, is found everywhere and shows nothing.
const FEWEST_LETTERS: usize = 3;

/// A quote this long may have been cut off by a schema's limit, and so may end inside a word.
const MAY_BE_CUT: usize = 120;

/// In bytes. Evidence has only a part of a longer line, which is more than half of this.
pub const LONGEST_LINE: usize = 2_000;

/// Where a quote is.
#[derive(Debug, PartialEq)]
pub struct Located<'a> {
    /// The quote as the source has it.
    pub quote: &'a str,
    /// The whole lines that hold it.
    pub lines: &'a str,
    /// How many lines of the text come before those.
    pub lines_before: u32,
}

/// A citation is verified when its quote is found in the text that it cites.
/// Only white space may differ, since models re-indent and join lines.
pub fn locate<'a>(text: &'a str, quote: &str) -> Option<Located<'a>> {
    let quote = quote.trim();
    quote.chars().filter(|c| c.is_alphanumeric()).nth(FEWEST_LETTERS - 1)?;
    let Range { start, end } = find_exact(text, quote).or_else(|| find_respaced(text, quote))?;
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[end..].find('\n').map_or(text.len(), |at| end + at);
    let lines_before = u32::try_from(text[..start].matches('\n').count()).ok()?;
    let found = Located { quote: &text[start..end], lines: &text[line_start..line_end], lines_before };
    // The part of a long line does not run on into its neighbours in the file, so one line of the quote has to do.
    if found.quote.contains('\n') && found.lines.lines().any(|line| line.len() > LONGEST_LINE / 2) {
        let on_each_line = (lines_before..).zip(found.quote.split('\n').zip(found.lines.split('\n')));
        let (lines_before, (quote, lines)) = on_each_line.max_by_key(|(_, (quote, _))| quote.len())?;
        return Some(Located { quote, lines, lines_before });
    }
    Some(found)
}

/// Prefers a place where the quote is a whole line to an earlier one where it is part of one.
fn find_exact(text: &str, quote: &str) -> Option<Range<usize>> {
    let blank = |side: Option<&str>| side.is_none_or(|side| side.trim().is_empty());
    let places = || {
        text.match_indices(quote).map(|(at, _)| at..at + quote.len()).filter(|at| has_whole_words(text, at))
    };
    let whole = |at: &Range<usize>| {
        blank(text[..at.start].rsplit('\n').next()) && blank(text[at.end..].split('\n').next())
    };
    places().find(whole).or_else(|| places().next())
}

/// Finds a quote whose white space differs from the text's.
fn find_respaced(text: &str, quote: &str) -> Option<Range<usize>> {
    let (haystack, origins) = fold(text);
    let (needle, _) = fold(quote);
    let mut places =
        haystack.match_indices(&needle).map(|(at, _)| origins[at]..origins[at + needle.len() - 1] + 1);
    places.find(|at| has_whole_words(text, at))
}

/// `x * 1` is no quote of `x * 10`.
fn has_whole_words(text: &str, at: &Range<usize>) -> bool {
    !splits_word(text, at.start) && (!splits_word(text, at.end) || at.len() >= MAY_BE_CUT)
}

/// Whether a place is between two characters of one word.
pub(crate) fn splits_word(text: &str, at: usize) -> bool {
    let in_word = |c: char| c == '_' || (c.is_alphanumeric() && !inquest_words::is_ideograph(c));
    text[..at].ends_with(in_word) && text[at..].starts_with(in_word)
}

/// The text with no white space but one blank between two words, and the origin of each byte.
fn fold(text: &str) -> (String, Vec<usize>) {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut folded = String::new();
    let mut origins = Vec::new();
    let mut after_space = false;
    for (at, c) in text.char_indices() {
        if !c.is_whitespace() {
            if after_space && in_word(c) && folded.ends_with(in_word) {
                folded.push(' ');
                origins.push(at);
            }
            folded.push(c);
            origins.extend(at..at + c.len_utf8());
        }
        after_space = c.is_whitespace();
    }
    (folded, origins)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "def total(items):\n    # return tax later\n    tax = round(\n        rate * ☃,\n    )\n    return tax\n";

    #[test]
    fn a_quote_with_its_lines_joined_is_found_as_the_source_has_it() {
        let found = locate(TEXT, "tax = round(rate * ☃,)").unwrap();
        assert_eq!((found.lines_before, found.lines.lines().count()), (2, 3));
        assert_eq!(found.quote, "tax = round(\n        rate * ☃,\n    )");
    }

    #[test]
    fn a_quote_does_not_run_on_from_a_line_that_may_have_been_cut() {
        let text = format!("first\n{} the long end\nnext", "word ".repeat(300));
        let found = locate(&text, "the long end next").unwrap();
        assert_eq!((found.quote, found.lines_before), ("the long end", 1));
    }

    #[test]
    fn a_whole_line_wins_over_an_earlier_mention() {
        assert_eq!(locate(TEXT, "return tax").unwrap().lines_before, 5);
    }

    #[test]
    fn altered_empty_and_trivial_quotes_are_not_found() {
        for quote in [
            "tax = floor(",
            "returntax",
            "return ta",
            "otal(items)",
            "Return tax",
            "def total ... return tax",
            "",
            "  ",
            "):",
        ] {
            assert_eq!(locate(TEXT, quote), None, "{quote}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_run_of_words_is_found_however_it_is_spaced(
            words in prop::collection::vec(("[a-cé]{4,7}[(:]?", "( |\n|\n    |\t)"), 1..20),
            (first, count) in (any::<prop::sample::Index>(), 2..6usize),
        ) {
            let text: String = words.iter().flat_map(|(word, gap)| [word.as_str(), gap]).collect();
            let run = Vec::from_iter(words.iter().skip(first.index(words.len())).take(count).map(|(word, _)| word.as_str()));
            let found = locate(&text, &run.join(" ")).map(|found| Vec::from_iter(found.quote.split_whitespace()));
            prop_assert_eq!(found, Some(run));
        }

        #[test]
        fn a_located_quote_is_on_the_lines_reported(text in "[abé☃( \n]{0,80}", quote in "[abé☃( \n]{0,8}") {
            if let Some(found) = locate(&text, &quote) {
                let lines: Vec<&str> = text.split('\n').skip(found.lines_before as usize).take(found.lines.split('\n').count()).collect();
                prop_assert_eq!(lines.join("\n"), found.lines);
                prop_assert!(found.lines.contains(found.quote));
                prop_assert_eq!(found.quote.split_whitespace().collect::<String>(), quote.split_whitespace().collect::<String>());
            }
        }
    }
}
