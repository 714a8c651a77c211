//! The index on disk. Renaming a new manifest into place publishes a whole refresh at once.

mod checksum;
pub mod folder;
pub mod writer;

use std::io::Write;
use std::path::Path;

use inquest_search::Error;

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
