//! Finds the words of a text, inside identifiers too.

/// Longer runs are hashes and encoded data, which nobody searches for.
const LONGEST: usize = 64;

/// One word, borrowed from its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word<'a> {
    pub text: &'a str,
    /// A whole identifier of several parts. Its parts follow it as words of their own.
    pub compound: bool,
}

/// Whether a character belongs to a script that is written without spaces.
pub fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}')
}

/// Calls `each` with every word of `text`. Chinese, Japanese and Korean text gives overlapping
/// pairs of characters, since it has no spaces to split at.
pub fn words<'a>(text: &'a str, mut each: impl FnMut(Word<'a>)) {
    let in_identifier = |c: char| c == '_' || (c.is_alphanumeric() && !is_ideograph(c));
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c == '_' || c.is_alphanumeric()) {
        rest = &rest[start..];
        let ideographic = rest.starts_with(is_ideograph);
        let end =
            if ideographic { rest.find(|c| !is_ideograph(c)) } else { rest.find(|c| !in_identifier(c)) };
        let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
        if ideographic {
            pairs(run, &mut each);
        } else if run.len() <= LONGEST * 2 {
            identifier(run.trim_matches('_'), &mut each);
        }
        rest = after;
    }
}

fn pairs<'a>(run: &'a str, each: &mut impl FnMut(Word<'a>)) {
    if run.chars().nth(1).is_none() {
        each(Word { text: run, compound: false });
    }
    for ((start, _), (second, c)) in run.char_indices().zip(run.char_indices().skip(1)) {
        each(Word { text: &run[start..second + c.len_utf8()], compound: false });
    }
}

fn identifier<'a>(name: &'a str, each: &mut impl FnMut(Word<'a>)) {
    let mut rest = name;
    while !rest.is_empty() {
        let (part, after) = rest.split_at(first_part(rest));
        if rest.len() == name.len() && !after.is_empty() {
            each(Word { text: name, compound: true });
        }
        // A single letter counts only where it is the whole name.
        if (2..=LONGEST).contains(&part.len()) || name.len() == 1 {
            each(Word { text: part, compound: false });
        }
        rest = after.trim_start_matches('_');
    }
}

/// The length of the part that `name` starts with: `parse` of `parseURL`, `HTTP` of
/// `HTTPServer`, `sha256` of `sha256Sum`, and all of `URLs`.
fn first_part(name: &str) -> usize {
    let mut previous = '_';
    for (at, c) in name.char_indices() {
        if c == '_' {
            return at;
        }
        if at > 0 && c.is_uppercase() {
            let mut following = name[at + c.len_utf8()..].chars().take_while(|c| c.is_lowercase());
            let starts_word = !matches!((following.next(), following.next()), (None, _) | (Some('s'), None));
            if !previous.is_uppercase() || starts_word {
                return at;
            }
        }
        previous = c;
    }
    name.len()
}

#[cfg(test)]
mod tests {
    fn split(text: &str) -> Vec<&str> {
        let mut found = Vec::new();
        super::words(text, |word| found.push(word.text));
        found
    }

    #[test]
    fn an_identifier_gives_itself_and_its_parts() {
        assert_eq!(split("HTTPServer"), ["HTTPServer", "HTTP", "Server"]);
        assert_eq!(split("__sha256_of_a_file__()"), ["sha256_of_a_file", "sha256", "of", "file"]);
        assert_eq!(split("URLs, größeÄndern x"), ["URLs", "größeÄndern", "größe", "Ändern", "x"]);
    }

    #[test]
    fn text_without_spaces_gives_pairs() {
        assert_eq!(split("注文のid 税"), ["注文", "文の", "id", "税"]);
    }
}
