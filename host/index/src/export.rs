//! Copies a snapshot for others to read.

use std::fs;
use std::path::Path;

use inquest_search::files::skip::Skip;
use inquest_search::store::manifest::{Manifest, Version};
use inquest_search::store::schema::Analyser;
use inquest_search::{Error, Snapshot};

use crate::store::folder;
use crate::store::writer::Writer;

/// Writes new segments, since those in use still hold the text of files that have been edited or deleted.
pub fn export(snapshot: &Snapshot, index_dir: &Path) -> Result<(), Error> {
    fs::create_dir_all(index_dir).map_err(Error::io("create", index_dir))?;
    let mut writer = Writer::new(index_dir);
    let mut analyser = Analyser::default();
    for (id, file) in snapshot.files().iter().enumerate() {
        let records: Result<Vec<_>, _> = snapshot.chunks_of(id).map(|chunk| snapshot.record(chunk)).collect();
        let documents =
            analyser.documents(&file.path, &file.language, &records?, snapshot.stored_facts(id)?)?;
        let mut file = file.clone();
        // The hash is of the bytes before they were masked, so a short secret could be guessed from it.
        file.version = Version { stamp: None, hash: 0 };
        writer.add(file, documents)?;
    }
    let (segments, files) = writer.finish()?;
    let mut manifest = Manifest { segments, files, ..snapshot.manifest.clone() };
    for skipped in &mut manifest.skipped {
        skipped.version = None;
        // A parser's message may quote the file.
        if let Skip::Notebook(message) | Skip::Chunker(message) = &mut skipped.reason {
            "the message is left out".clone_into(message);
        }
    }
    folder::publish(&manifest, index_dir)
}
