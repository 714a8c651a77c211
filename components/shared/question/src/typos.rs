//! Lists the words that a mistyped word may have been meant as.
//!
//! Most words are one letter from another, and "redis" must not become "redir". So only the slips that
//! typists make are undone, and the shorter the word, the fewer of those.

use crate::learned;

const LONGEST: usize = 32;
/// The fewest letters that a word needs for each sort of slip to be undone.
const FOR_SWAP_OR_DOUBLE: usize = 4;
const FOR_LOST_LETTER: usize = 5;
const FOR_EXTRA_LETTER: usize = 7;
const FOR_WRONG_VOWEL: usize = 7;
const FOR_ANY_WRONG_LETTER: usize = 9;
const VOWELS: &[u8] = b"aeiouy";
/// Endings of plurals that the stemmer does not take to their singulars.
const PLURALS: [(&str, &str); 6] =
    [("s", ""), ("es", ""), ("ices", "ex"), ("ices", "ix"), ("ses", "sis"), ("dren", "d")];

/// `word` is in lowercase. One that many repositories have is no typo, and may only be a plural.
pub fn corrections(word: &str, term: &str) -> Vec<String> {
    if word.len() > LONGEST || !word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
        return Vec::new();
    }
    let singular = |(plural, singular): &(&str, &str)| {
        let root = word.strip_suffix(plural)?;
        // "Redis" and "cors" are not plurals. The stemmer has taken the `s` from all but the shortest words.
        (root.len() >= 2 && (*plural != "s" || word.len() == 3 && word.ends_with("ds")))
            .then(|| [root, singular].concat())
    };
    let mut found: Vec<String> = PLURALS.iter().filter_map(singular).collect();
    if learned::emphasis(term).is_none() && word.len() >= FOR_SWAP_OR_DOUBLE {
        found.extend(slips_undone(word.as_bytes()).into_iter().flat_map(String::from_utf8));
    }
    found
}

/// The first letter is seldom wrong, and is left alone.
fn slips_undone(word: &[u8]) -> Vec<Vec<u8>> {
    let mut found = Vec::new();
    for at in 1..word.len() {
        let (before, letter, after) = (&word[..at], word[at], &word[at + 1..]);
        if let [next, rest @ ..] = after {
            found.push([before, &[*next, letter], rest].concat());
        }
        found.push([before, &[letter, letter], after].concat());
        if word[at - 1] == letter || (word.len() >= FOR_EXTRA_LETTER && !after.is_empty()) {
            found.push([before, after].concat());
        }
        for other in b'a'..=b'z' {
            if word.len() >= FOR_LOST_LETTER {
                found.push([before, &[other, letter], after].concat());
            }
            let are_vowels = VOWELS.contains(&letter) && VOWELS.contains(&other);
            if word.len() >= if are_vowels { FOR_WRONG_VOWEL } else { FOR_ANY_WRONG_LETTER } {
                found.push([before, &[other], after].concat());
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    fn becomes(word: &str, other: &str) -> bool {
        super::corrections(word, &crate::vocabulary::term(word)).iter().any(|found| found == other)
    }

    #[test]
    fn slips_and_plurals_are_undone() {
        let pairs = "cokie:cookie sesion:session reqeust:request redirrect:redirect certifacate:certificate \
            ids:id indices:index";
        for (word, meant) in pairs.split_whitespace().filter_map(|pair| pair.split_once(':')) {
            assert!(becomes(word, meant), "{word}");
        }
    }

    #[test]
    fn a_word_is_not_taken_for_its_neighbour() {
        let pairs = "redis:redir stripe:strip oauth:auth mysql:mssql kafka:kafta form:from aws:aw";
        for (word, other) in pairs.split_whitespace().filter_map(|pair| pair.split_once(':')) {
            assert!(!becomes(word, other), "{word}");
        }
    }
}
