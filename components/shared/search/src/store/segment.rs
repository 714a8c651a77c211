//! Reads one segment: its postings, its columns and its records.

use std::sync::Arc;

use inquest_contract::mapping::Facts;
use serde::{Deserialize, Serialize};
use tantivy::columnar::ColumnValues;
use tantivy::directory::FileSlice;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::schema::{IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{Index, SegmentReader, TantivyDocument};

use super::facts::StoredFacts;
use super::pack::Pack;
use super::record::{Record, Role};
use super::schema::{Field, KEY_COLUMN, RECORD, ROLE_COLUMN, TEXT};
use crate::Error;

pub const EXTENSION: &str = ".segment";
const CACHED_BLOCKS: usize = 32;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SegmentInfo {
    /// The checksum of its file.
    pub id: u64,
    pub documents: u32,
    /// Whether it is as large as a segment gets, so that merging it would gain nothing.
    pub full: bool,
}

pub fn file_name(id: u64) -> String {
    format!("{id:016x}{EXTENSION}")
}

pub struct Segment {
    pub id: u64,
    reader: SegmentReader,
    store: StoreReader,
    keys: Arc<dyn ColumnValues<u64>>,
    roles: Arc<dyn ColumnValues<u64>>,
    lengths: [FieldNormReader; 3],
    facts: Option<StoredFacts>,
}

/// How many terms a chunk has in the fields whose length matters. Large counts are rounded.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub body: u32,
    pub name: u32,
    pub doc: u32,
}

impl Segment {
    /// It reads only the parts that are asked for. Check the file first, since tantivy trusts what it reads.
    pub fn open(id: u64, file: &FileSlice) -> Result<Segment, Error> {
        let pack =
            Pack::open(file).ok_or_else(|| Error::Damaged(format!("{} is cut short", file_name(id))))?;
        Self::read(id, pack).map_err(Error::damaged)
    }

    fn read(id: u64, pack: Pack) -> tantivy::Result<Segment> {
        let facts = StoredFacts::open(&pack);
        let segments = Index::open(pack)?.searchable_segments()?;
        let only = segments.first().ok_or_else(|| std::io::Error::other("a segment is empty"))?;
        let reader = SegmentReader::open(only)?;
        let lengths = |field: Field| reader.get_fieldnorms_reader(field.id());
        Ok(Segment {
            id,
            store: reader.get_store_reader(CACHED_BLOCKS)?,
            keys: reader.fast_fields().u64(KEY_COLUMN)?.first_or_default_col(0),
            roles: reader.fast_fields().u64(ROLE_COLUMN)?.first_or_default_col(0),
            lengths: [lengths(Field::Body)?, lengths(Field::Name)?, lengths(Field::Doc)?],
            reader,
            facts,
        })
    }

    pub fn documents(&self) -> u32 {
        self.reader.max_doc()
    }

    /// Calls `each` with every document that has the term, and how often it has it.
    pub fn postings(&self, field: Field, term: &str, mut each: impl FnMut(u32, u32)) -> Result<(), Error> {
        let inverted = self.reader.inverted_index(field.id()).map_err(Error::damaged)?;
        let Some(info) = inverted.terms().get(term).map_err(Error::damaged)? else { return Ok(()) };
        let mut block = inverted
            .read_block_postings_from_terminfo(&info, IndexRecordOption::WithFreqs)
            .map_err(Error::damaged)?;
        while !block.docs().is_empty() {
            block.docs().iter().zip(block.freqs()).for_each(|(&document, &count)| each(document, count));
            block.advance();
        }
        Ok(())
    }

    pub fn record(&self, document: u32) -> Result<Record, Error> {
        let stored: TantivyDocument = self.store.get(document).map_err(Error::damaged)?;
        let bytes = stored.get_first(RECORD).and_then(|value| value.as_bytes()).unwrap_or_default();
        let text = stored.get_first(TEXT).and_then(|value| value.as_str()).unwrap_or_default();
        Ok(Record { text: text.to_owned(), ..postcard::from_bytes(bytes).map_err(Error::damaged)? })
    }

    /// Those of the file that starts at this document.
    pub fn facts(&self, document: u32) -> Result<Facts, Error> {
        let bytes = self.facts.as_ref().and_then(|facts| facts.get(document));
        postcard::from_bytes(bytes.as_deref().unwrap_or_default()).map_err(Error::damaged)
    }

    pub fn key(&self, document: u32) -> u64 {
        self.keys.get_val(document)
    }

    pub fn role(&self, document: u32) -> Role {
        Role::ALL[self.roles.get_val(document) as usize % Role::ALL.len()]
    }

    pub fn lengths(&self, document: u32) -> Lengths {
        let [body, name, doc] = self.lengths.each_ref().map(|field| field.fieldnorm(document));
        Lengths { body, name, doc }
    }
}
