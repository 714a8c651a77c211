//! Stores values that can be computed again: versioned, checksummed and replaced atomically.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use inquest_git::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

/// Raise the number when a stored type, the way lines are followed or `inquest_words` changes.
const FORMAT: &[u8] = b"inquest history 6\n";
const UNFINISHED: &str = "unfinished-";
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// `None` if the file is missing, damaged or of another format.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.strip_prefix(FORMAT)?.split_first_chunk()?;
    (u64::from_le_bytes(*checksum) == xxh3_64(body)).then(|| postcard::from_bytes(body).ok())?
}

/// Of two processes that store at once the later wins, and either value is right.
pub fn store<T: Serialize>(path: &Path, value: &T) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        remove_abandoned_files(folder);
        let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
        let mut file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)?;
        file.write_all(&[FORMAT, &xxh3_64(&body).to_le_bytes()].concat())?;
        file.write_all(&body)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(Error::io(path))
}

/// Removes what killed processes left half written.
fn remove_abandoned_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) && age() > Some(ABANDONED_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
