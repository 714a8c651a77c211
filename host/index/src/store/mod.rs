//! The index on disk: segments that are written once, and a manifest that says what is live.
//!
//! A segment is a one-segment tantivy index packed into a single file. Tantivy never learns of
//! deletions: a chunk is live while the manifest points at it. Renaming a new manifest into place
//! therefore publishes a whole refresh at once.

mod checksum;
mod facts;
pub mod manifest;
mod pack;
pub mod record;
pub mod schema;
pub mod segment;
mod terms;
pub mod writer;

use std::io::Write;
use std::path::Path;

use crate::Error;

/// Raise this with any change to what is stored, terms and purposes included.
const FORMAT: u32 = 3;
/// The first format that was released. It has no facts, and no packs.
const FORMAT_WITHOUT_FACTS: u32 = 2;
const TEMPORARY_PREFIX: &str = "unfinished-";

/// Gives `path` the whole of `bytes`, on the disk, or leaves it as it was.
fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        let mut file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(folder)?;
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_data()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io("write", path))
}
