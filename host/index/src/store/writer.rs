//! Collects files into new segments, within a bounded amount of memory.

use std::path::{Path, PathBuf};

use inquest_search::Error;
use inquest_search::store::facts::FactsWriter;
use inquest_search::store::manifest::IndexedFile;
use inquest_search::store::pack::pack;
use inquest_search::store::schema::{Documents, SCHEMA};
use inquest_search::store::segment::{self, SegmentInfo};
use tantivy::directory::RamDirectory;
use tantivy::{Index, IndexSettings, SingleSegmentIndexWriter};
use xxhash_rust::xxh3::xxh3_64;

use super::write_atomically;

/// A segment is written out when it takes this much memory.
const SEGMENT_MEMORY: usize = 96 << 20;
/// Sizes tantivy's first table of terms, which grows as needed.
const STARTING_MEMORY: usize = 1 << 20;

/// Searches read scattered chunks, and each read unpacks a whole block.
const BLOCK_BYTES: usize = 6 << 10;

pub struct Writer<'a> {
    index_dir: &'a Path,
    open: Option<OpenSegment>,
    segments: Vec<SegmentInfo>,
    files: Vec<IndexedFile>,
}

struct OpenSegment {
    directory: RamDirectory,
    writer: SingleSegmentIndexWriter,
    facts: FactsWriter,
    documents: u32,
    files: Vec<IndexedFile>,
}

impl<'a> Writer<'a> {
    pub fn new(index_dir: &'a Path) -> Self {
        Writer { index_dir, open: None, segments: Vec::new(), files: Vec::new() }
    }

    /// Stores a file's chunks, and fills in where they are.
    pub fn add(&mut self, file: IndexedFile, documents: Documents) -> Result<(), Error> {
        let open = match &mut self.open {
            Some(open) => open,
            none => none.insert(OpenSegment::new()?),
        };
        let chunks = documents.chunks.len() as u32;
        open.files.push(IndexedFile {
            first_document: open.documents,
            chunks,
            length: documents.length,
            ..file
        });
        open.documents += chunks;
        open.facts.add(&documents.facts, chunks);
        for document in documents.chunks {
            open.writer.add_document(document).map_err(Error::damaged)?;
        }
        if open.writer.mem_usage() + open.directory.total_mem_usage() + open.facts.memory() > SEGMENT_MEMORY {
            self.flush(true)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(Vec<SegmentInfo>, Vec<IndexedFile>), Error> {
        self.flush(false)?;
        Ok((self.segments, self.files))
    }

    fn flush(&mut self, full: bool) -> Result<(), Error> {
        let Some(open) = self.open.take() else { return Ok(()) };
        let index = open.writer.finalize().map_err(Error::damaged)?;
        let mut names = index.directory().list_managed_files();
        names.insert(PathBuf::from("meta.json"));
        names.extend(open.facts.finish(&open.directory)?);
        let bytes = pack(&open.directory, names)?;
        let id = xxh3_64(&bytes);
        write_atomically(&self.index_dir.join(segment::file_name(id)), &bytes)?;
        self.segments.push(SegmentInfo { id, documents: open.documents, full });
        self.files.extend(open.files.into_iter().map(|file| IndexedFile { segment: id, ..file }));
        Ok(())
    }
}

impl OpenSegment {
    fn new() -> Result<OpenSegment, Error> {
        let directory = RamDirectory::create();
        let settings = IndexSettings {
            docstore_compress_dedicated_thread: false,
            docstore_blocksize: BLOCK_BYTES,
            ..IndexSettings::default()
        };
        let writer = Index::builder()
            .schema(SCHEMA.clone())
            .settings(settings)
            .single_segment_index_writer(directory.clone(), STARTING_MEMORY)
            .map_err(Error::damaged)?;
        Ok(OpenSegment { directory, writer, facts: FactsWriter::default(), documents: 0, files: Vec::new() })
    }
}
