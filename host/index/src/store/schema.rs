//! The fields of a segment, and how a chunk's words are put into them.

use std::sync::LazyLock;

use inquest_words::Word;
use rustc_hash::FxHashMap;
use tantivy::TantivyDocument;
use tantivy::schema::{self, FAST, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use xxhash_rust::xxh3::xxh3_64;

use super::record::{Record, is_substantial};
use crate::chunk::embedding_text;
use crate::files::{folder, stem_and_extension};
use crate::{Error, imports};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The terms of the text.
    Body,
    /// The distinct terms of the chunk's own name, and of the names around it.
    Name,
    Owner,
    Doc,
    /// On a file's first chunk: the terms of its name, and of its folders.
    Stem,
    Folder,
    /// Names as written: substantial definitions, and references.
    Defines,
    Uses,
    /// Every defined name, lowercased.
    Declares,
    /// On a file's first chunk: the names of the modules that it may import.
    Imports,
}

impl Field {
    pub const ALL: [Field; 10] = {
        use Field::*;
        [Body, Name, Owner, Doc, Stem, Folder, Defines, Uses, Declares, Imports]
    };

    pub fn id(self) -> schema::Field {
        schema::Field::from_field_id(self as u32)
    }
}

pub const KEY_COLUMN: &str = "key";
pub const ROLE_COLUMN: &str = "role";
const KEY: schema::Field = schema::Field::from_field_id(Field::ALL.len() as u32);
const ROLE: schema::Field = schema::Field::from_field_id(KEY.field_id() + 1);
pub const RECORD: schema::Field = schema::Field::from_field_id(ROLE.field_id() + 1);

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut builder = Schema::builder();
    for field in Field::ALL {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("whitespace")
            .set_index_option(IndexRecordOption::WithFreqs)
            .set_fieldnorms(matches!(field, Field::Body | Field::Name | Field::Doc));
        builder.add_text_field(&format!("{field:?}"), TextOptions::default().set_indexing_options(indexing));
    }
    builder.add_u64_field(KEY_COLUMN, FAST);
    builder.add_u64_field(ROLE_COLUMN, FAST);
    builder.add_bytes_field("record", STORED);
    builder.build()
});

/// A file's chunks, ready for a segment.
pub struct Documents {
    pub chunks: Vec<TantivyDocument>,
    /// How many terms the file's text has.
    pub length: u32,
}

/// Makes documents, and remembers the term of each word since stemming is the costly part.
#[derive(Default)]
pub struct Analyser {
    terms: FxHashMap<Box<str>, Box<str>>,
}

impl Analyser {
    const MOST_REMEMBERED: usize = 100_000;

    pub fn documents(&mut self, path: &str, records: &[Record]) -> Result<Documents, Error> {
        let mut documents = Documents { chunks: Vec::with_capacity(records.len()), length: 0 };
        for record in records {
            let (body, length) = self.spaced_terms(&record.text, |_| true);
            let mut document = self.document(path, record)?;
            document.add_text(Field::Body.id(), body);
            if documents.chunks.is_empty() {
                document
                    .add_text(Field::Stem.id(), self.spaced_terms(stem_and_extension(path).0, |_| true).0);
                document.add_text(Field::Folder.id(), self.spaced_terms(folder(path), |_| true).0);
                document.add_text(Field::Imports.id(), imports::module_names(&record.imports).join(" "));
            }
            documents.length += length;
            documents.chunks.push(document);
        }
        Ok(documents)
    }

    fn document(&mut self, path: &str, record: &Record) -> Result<TantivyDocument, Error> {
        let mut document = TantivyDocument::new();
        let qualified = record.name.rsplit_once('.').filter(|_| record.kind != "section");
        let (owner, name) = qualified.unwrap_or(("", &record.name));
        let telling = |word: Word| !word.compound && !inquest_words::is_stop_word(word.text);
        document.add_text(Field::Name.id(), self.spaced_terms(name, telling).0);
        document.add_text(Field::Owner.id(), self.spaced_terms(owner, telling).0);
        document.add_text(Field::Doc.id(), self.spaced_terms(&record.doc, telling).0);
        for definition in &record.definitions {
            if is_substantial(definition) {
                document.add_text(Field::Defines.id(), &definition.name);
            }
            document.add_text(Field::Declares.id(), definition.name.to_lowercase());
        }
        document.add_text(Field::Uses.id(), &record.references);
        let embedded = embedding_text(path, &record.name, &record.doc, record.content());
        document.add_u64(KEY, xxh3_64(embedded.as_bytes()));
        document.add_u64(ROLE, record.role() as u64);
        document.add_bytes(RECORD, &postcard::to_stdvec(record).map_err(Error::damaged)?);
        Ok(document)
    }

    fn spaced_terms(&mut self, text: &str, wanted: impl Fn(Word) -> bool) -> (String, u32) {
        if self.terms.len() > Self::MOST_REMEMBERED {
            self.terms.clear();
        }
        let (mut spaced, mut count) = (String::with_capacity(text.len() * 3 / 2), 0);
        inquest_words::words(text, |word| {
            if !wanted(word) {
                return;
            }
            if let Some(term) = self.terms.get(word.text) {
                spaced.push_str(term);
            } else {
                let term = inquest_words::term(word);
                spaced.push_str(&term);
                self.terms.insert(word.text.into(), term.into());
            }
            spaced.push(' ');
            count += 1;
        });
        (spaced, count)
    }
}
