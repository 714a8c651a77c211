//! BERT tokenisation: `rten-text`'s WordPiece, with the steps of the reference tokenizer that it leaves out.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use rten_text::models::{Model, WordPiece};
use rten_text::normalizers::{self, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};
use serde::Deserialize;
use unicode_categories::UnicodeCategories;

use crate::Error;

/// Counts `[CLS]` and `[SEP]`. all-MiniLM-L6-v2 was trained at this length, and twice it costs twice the time.
pub(super) const MAX_TOKENS: usize = 128;

/// Bounds the work on a text that is one endless word.
const MAX_BYTES: usize = 64 * 1024;

#[derive(Deserialize)]
struct TokenizerFile {
    normalizer: Casing,
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Casing {
    lowercase: bool,
    strip_accents: Option<bool>,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: HashMap<String, u32>,
}

pub(super) struct Tokenizer {
    normalizer: normalizers::Bert,
    pieces: WordPiece,
    start: u32,
    end: u32,
    unknown: u32,
}

impl Tokenizer {
    pub fn load(path: &Path) -> Result<Tokenizer, Error> {
        let json = fs::read_to_string(path).map_err(|error| Error::model(path, error))?;
        let TokenizerFile { normalizer: casing, model } = serde_json::from_str(&json)
            .map_err(|error| Error::model(path, format!("it is not a BERT WordPiece tokenizer ({error})")))?;
        let id = |token| {
            model
                .vocab
                .get(token)
                .copied()
                .ok_or_else(|| Error::model(path, format!("it has no {token} token")))
        };
        Ok(Tokenizer {
            normalizer: normalizers::Bert::new(normalizers::BertOptions {
                lowercase: casing.lowercase,
                strip_accents: casing.strip_accents.unwrap_or(casing.lowercase),
            }),
            start: id("[CLS]")?,
            end: id("[SEP]")?,
            unknown: id("[UNK]")?,
            pieces: WordPiece::from_vocab(model.vocab, Default::default()),
        })
    }

    /// The ids of the start of `text`, between `[CLS]` and `[SEP]`. A literal `[SEP]` in it stays text.
    pub fn encode(&self, text: &str) -> Vec<u32> {
        let mut ids = vec![self.start];
        for run in cleaned(&text[..text.floor_char_boundary(MAX_BYTES)]).split_whitespace() {
            if ids.len() >= MAX_TOKENS {
                break;
            }
            if self.encode_run(run, &mut ids).is_none() {
                ids.push(self.unknown);
            }
        }
        ids.truncate(MAX_TOKENS - 1);
        ids.push(self.end);
        ids
    }

    fn encode_run(&self, run: &str, ids: &mut Vec<u32>) -> Option<()> {
        let (normalized, _) = self.normalizer.normalize(run).ok()?;
        for word in pre_tokenizers::Bert::new().pre_tokenize(&normalized).ok()? {
            let first = ids.len();
            self.pieces.encode_with_offsets(word, &mut |_, id| ids.push(id)).ok()?;
            // In the reference, a word with an unknown piece is unknown as a whole.
            if ids[first..].contains(&self.unknown) {
                ids.truncate(first);
                ids.push(self.unknown);
            }
        }
        Some(())
    }
}

/// Drops invisible characters and makes each Han character a word.
fn cleaned(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            ' '..='~' | '\t' | '\n' | '\r' => cleaned.push(c),
            _ if c == char::REPLACEMENT_CHARACTER || c.is_other() => {}
            _ if is_han(c) => cleaned.extend([' ', c, ' ']),
            _ => cleaned.push(c),
        }
    }
    cleaned
}

fn is_han(c: char) -> bool {
    matches!(
        u32::from(c),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const VOCABULARY: [&str; 12] =
        ["[UNK]", "[CLS]", "[SEP]", "cafe", "round", "##ing", "_", "tax", "税", "金", "[", "]"];

    fn tokens(text: &str) -> Vec<&'static str> {
        let vocab: HashMap<_, _> = VOCABULARY.into_iter().zip(0..).collect();
        let json = serde_json::json!({"normalizer": {"lowercase": true}, "model": {"vocab": vocab}});
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), json.to_string()).unwrap();
        let ids = Tokenizer::load(file.path()).unwrap().encode(text);
        ids.into_iter().map(|id| VOCABULARY[id as usize]).collect()
    }

    #[test]
    fn text_is_split_as_the_reference_tokenizer_splits_it() {
        assert_eq!(tokens("Rounding_TAX\r\nCafé").join(" "), "[CLS] round ##ing _ tax cafe [SEP]");
        assert_eq!(tokens("tax税金tax").join(" "), "[CLS] tax 税 金 tax [SEP]");
        assert_eq!(tokens("\u{feff}t\0a\u{200b}x round🙂").join(" "), "[CLS] tax [UNK] [SEP]");
    }

    #[test]
    fn a_special_token_in_the_text_stays_text() {
        assert_eq!(tokens("[SEP]").join(" "), "[CLS] [ [UNK] ] [SEP]");
    }

    #[test]
    fn a_long_text_is_cut_and_still_closed() {
        let tokens = tokens(&"税".repeat(MAX_BYTES));
        assert_eq!((tokens.len(), tokens.last()), (MAX_TOKENS, Some(&"[SEP]")));
    }
}
