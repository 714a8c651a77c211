//! The fields of a segment, and how a chunk's words are put into them.

use std::sync::LazyLock;

use inquest_contract::mapping::Facts;
use tantivy::TantivyDocument;
use tantivy::schema::{
    self, FAST, IndexRecordOption, STORED, Schema, SchemaBuilder, TextFieldIndexing, TextOptions,
};
use xxhash_rust::xxh3::xxh3_64;

use super::record::{Record, is_substantial};
use super::terms::{TermCache, Words};
use crate::chunk::embedding_text;
use crate::files::{folder, stem_and_extension};
use crate::{Error, imports};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The terms of the text.
    Body,
    /// The terms of the chunk's own name (for a window, of what it defines), and of the names around it.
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
    /// On a file's first chunk: the keys under which the map finds it. Format 2 ends before this field.
    MapKeys = TEXT.field_id() as isize + 1,
}

impl Field {
    /// Those that come before the columns.
    const FIRST: [Field; 10] = {
        use Field::*;
        [Body, Name, Owner, Doc, Stem, Folder, Defines, Uses, Declares, Imports]
    };

    pub fn id(self) -> schema::Field {
        schema::Field::from_field_id(self as u32)
    }
}

pub const KEY_COLUMN: &str = "key";
pub const ROLE_COLUMN: &str = "role";
const KEY: schema::Field = schema::Field::from_field_id(10);
const ROLE: schema::Field = schema::Field::from_field_id(KEY.field_id() + 1);
pub const RECORD: schema::Field = schema::Field::from_field_id(ROLE.field_id() + 1);
pub const TEXT: schema::Field = schema::Field::from_field_id(RECORD.field_id() + 1);

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut builder = Schema::builder();
    let add = |builder: &mut SchemaBuilder, field: Field| {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("whitespace")
            .set_index_option(IndexRecordOption::WithFreqs)
            .set_fieldnorms(matches!(field, Field::Body | Field::Name | Field::Doc));
        builder.add_text_field(&format!("{field:?}"), TextOptions::default().set_indexing_options(indexing));
    };
    for field in Field::FIRST {
        add(&mut builder, field);
    }
    builder.add_u64_field(KEY_COLUMN, FAST);
    builder.add_u64_field(ROLE_COLUMN, FAST);
    builder.add_bytes_field("record", STORED);
    builder.add_text_field("text", STORED);
    add(&mut builder, Field::MapKeys);
    builder.build()
});

/// A file's chunks, ready for a segment.
pub struct Documents {
    pub chunks: Vec<TantivyDocument>,
    /// How many terms the file's text has.
    pub length: u32,
    pub facts: Vec<u8>,
}

#[derive(Default)]
pub struct Analyser {
    cache: TermCache,
}

impl Analyser {
    pub fn documents(
        &mut self,
        path: &str,
        language: &str,
        records: &[Record],
        facts: Facts,
    ) -> Result<Documents, Error> {
        let stored_facts = postcard::to_stdvec(&facts).map_err(Error::damaged)?;
        let map_keys = inquest_map::keys(path, language, facts).join(" ");
        let mut documents =
            Documents { chunks: Vec::with_capacity(records.len()), length: 0, facts: stored_facts };
        for record in records {
            let body = self.cache.terms(Words::All, &record.text);
            let mut document = self.document(path, record, record.text.len() + body.len())?;
            document.add_text(Field::Body.id(), &body);
            if documents.chunks.is_empty() {
                document.add_text(Field::Stem.id(), self.cache.terms(Words::All, stem_and_extension(path).0));
                document.add_text(Field::Folder.id(), self.cache.terms(Words::All, folder(path)));
                document.add_text(Field::Imports.id(), imports::module_names(&record.imports).join(" "));
                document.add_text(Field::MapKeys.id(), &map_keys);
            }
            documents.length += body.bytes().filter(|byte| *byte == b' ').count() as u32;
            documents.chunks.push(document);
        }
        Ok(documents)
    }

    fn document(&mut self, path: &str, record: &Record, bytes: usize) -> Result<TantivyDocument, Error> {
        let mut document = TantivyDocument::with_capacity(bytes + 3 * record.doc.len() + 512);
        let qualified = record.name.rsplit_once('.').filter(|_| record.kind != "section");
        let (owner, name) = qualified.unwrap_or(("", &record.name));
        for (field, text) in [(Field::Name, name), (Field::Owner, owner), (Field::Doc, &record.doc)] {
            document.add_text(field.id(), self.cache.terms(Words::Telling, text));
        }
        for definition in &record.definitions {
            document.add_text(Field::Declares.id(), definition.name.to_lowercase());
            if is_substantial(definition) {
                document.add_text(Field::Defines.id(), &definition.name);
                if record.kind == "window" {
                    document.add_text(Field::Name.id(), self.cache.terms(Words::Telling, &definition.name));
                }
            }
        }
        document.add_text(Field::Uses.id(), &record.references);
        let embedded = embedding_text(path, &record.name, &record.doc, record.content());
        document.add_u64(KEY, xxh3_64(embedded.as_bytes()));
        document.add_u64(ROLE, record.role() as u64);
        document.add_bytes(RECORD, &postcard::to_stdvec(record).map_err(Error::damaged)?);
        document.add_text(TEXT, &record.text);
        Ok(document)
    }
}
