//! Keeps keys and passwords out of everything that is shown or stored.

use std::cmp::Reverse;
use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const MASK: &str = "[hidden]";
const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A key. It cannot be printed or serialised.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn new(key: String) -> Self {
        Self(key)
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

/// Masks an endpoint's secrets, in each spelling in which a server might echo them.
#[derive(Clone, Default)]
pub(crate) struct Scrubber {
    spellings: Vec<String>,
}

impl Scrubber {
    pub fn add(&mut self, secret: &str) {
        let in_json = secret.replace('\\', "\\\\").replace('"', "\\\"");
        let in_url = utf8_percent_encode(secret, ESCAPED_IN_URLS).to_string();
        for spelling in [secret.to_owned(), in_json.replace('/', "\\/"), in_json, in_url] {
            if !spelling.is_empty() && !self.spellings.contains(&spelling) {
                self.spellings.push(spelling);
            }
        }
        // One secret may be part of another.
        self.spellings.sort_by_key(|spelling| Reverse(spelling.len()));
    }

    /// For errors and traces. A secret that could be ordinary text is masked only where it stands alone.
    pub fn scrub(&self, text: &str) -> String {
        let ordinary = self.spellings.iter().filter(|spelling| is_ordinary(spelling));
        ordinary.fold(self.scrub_distinctive(text), |text, spelling| mask_word(&text, spelling))
    }

    /// For a model's answer, whose quotes must survive a key that is an ordinary word.
    pub fn scrub_distinctive(&self, text: &str) -> String {
        let distinctive = self.spellings.iter().filter(|spelling| !is_ordinary(spelling));
        distinctive.fold(text.to_owned(), |text, spelling| text.replace(spelling, MASK))
    }

    /// Whether masking each word of a text by itself masks every secret in it.
    pub fn works_word_by_word(&self) -> bool {
        self.spellings.iter().all(|spelling| spelling.bytes().all(|byte| byte.is_ascii_graphic()))
    }

    /// Makes a server's words fit for one line of a terminal.
    pub fn quote(&self, text: &str) -> String {
        let text = self.scrub(text);
        let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        shorten(words.collect::<Vec<_>>().join(" "), 400)
    }
}

/// Local servers are given keys such as `x` or `anything`, which also occur in ordinary text.
fn is_ordinary(secret: &str) -> bool {
    secret.len() < 8 || (secret.len() < 12 && secret.bytes().all(|byte| byte.is_ascii_lowercase()))
}

fn mask_word(text: &str, word: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric)
        {
            masked.push_str(&text[copied..start]);
            masked.push_str(MASK);
            copied = end;
        }
    }
    masked + &text[copied..]
}

/// Cuts text to about this many bytes. Scrub first: half a key would not be recognised.
pub(crate) fn shorten(mut text: String, limit: usize) -> String {
    if text.len() > limit {
        text.truncate(text.floor_char_boundary(limit));
        text.push('…');
    }
    text
}
