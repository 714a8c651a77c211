//! Turns text into terms, remembering each identifier since splitting and stemming are costly.

use rustc_hash::FxHashMap;

use crate::files::runs;

const MOST_REMEMBERED: usize = 60_000;
const LONGEST_REMEMBERED: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Words {
    All,
    /// Neither stop words nor whole identifiers of several parts.
    Telling,
}

type Memory = FxHashMap<Box<str>, Box<str>>;

#[derive(Default)]
pub struct TermCache {
    /// For each of `Words`, the terms of each identifier.
    identifiers: [Memory; 2],
    /// The term of each part of one.
    parts: Memory,
}

impl TermCache {
    /// The terms of a text, with a space after each.
    pub fn terms(&mut self, wanted: Words, text: &str) -> String {
        if self.identifiers[wanted as usize].len() > MOST_REMEMBERED {
            *self = TermCache::default();
        }
        let mut spaced = String::with_capacity(text.len() * 3 / 2);
        let in_run = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        for run in runs(text, 0..text.len(), in_run).map(|run| &text[run]) {
            if let Some(terms) = self.identifiers[wanted as usize].get(run) {
                spaced.push_str(terms);
                continue;
            }
            let start = spaced.len();
            self.split(wanted, run, &mut spaced);
            if run.len() <= LONGEST_REMEMBERED {
                self.identifiers[wanted as usize].insert(run.into(), spaced[start..].into());
            }
        }
        spaced
    }

    fn split(&mut self, wanted: Words, run: &str, spaced: &mut String) {
        inquest_words::words(run, |word| {
            if wanted == Words::Telling && (word.compound || inquest_words::is_stop_word(word.text)) {
                return;
            }
            if word.compound || !word.text.is_ascii() {
                spaced.push_str(&inquest_words::term(word));
            } else {
                spaced.push_str(
                    self.parts.entry(word.text.into()).or_insert_with(|| inquest_words::term(word).into()),
                );
            }
            spaced.push(' ');
        });
    }
}

#[test]
fn remembered_terms_are_those_that_a_question_gets() {
    let text = "parseHTTPHeaders(größe—parsing) 注文のid parse_headers parseHTTPHeaders";
    let mut expected = String::new();
    inquest_words::words(text, |word| expected.extend([&inquest_words::term(word), " "]));
    assert_eq!(TermCache::default().terms(Words::All, text), expected);
}
