//! A run of lines from an indexed file, as searches return it.

use crate::Purpose;

/// About 300 tokens, which is enough for any model to tell what a chunk is about.
const EMBEDDED_BYTES: usize = 1200;
/// Leaves room for some code within the 128 tokens that a small model reads.
const EMBEDDED_DOC_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// A hash of [`Chunk::embedding_text`], so it survives edits elsewhere in the file.
    pub key: u64,
    pub path: String,
    pub language: String,
    /// That of its file, except that tests kept beside the code that they test are tests.
    pub purpose: Purpose,
    pub name: String,
    pub kind: String,
    pub doc: String,
    /// Counted from 1, both ends included.
    pub start_line: u32,
    pub end_line: u32,
    /// The lines, with no line end after the last.
    pub content: String,
}

impl Chunk {
    /// What a vector is computed from, the most telling parts first: path, name, doc, code.
    pub fn embedding_text(&self) -> String {
        embedding_text(&self.path, &self.name, &self.doc, &self.content)
    }
}

pub(crate) fn embedding_text(path: &str, name: &str, doc: &str, content: &str) -> String {
    let mut text = String::new();
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let near_end = stem.rmatch_indices('/').nth(2).map_or(stem, |(at, _)| &stem[at..]);
    for label in [near_end, name] {
        inquest_words::words(label, |word| {
            if !word.compound {
                text.extend([word.text, " "]);
            }
        });
    }
    let doc = &doc[..doc.floor_char_boundary(EMBEDDED_DOC_BYTES)];
    for word in doc.split_ascii_whitespace().chain(content.split_ascii_whitespace()) {
        if text.len() >= EMBEDDED_BYTES {
            break;
        }
        text.extend([word, " "]);
    }
    text.truncate(text.floor_char_boundary(EMBEDDED_BYTES));
    text
}
