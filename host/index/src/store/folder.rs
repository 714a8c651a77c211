//! Opens, publishes and tidies the folder of an index.

use std::path::{Path, PathBuf};
use std::{fs, io};

use inquest_search::store::manifest::{FILE_NAME, Manifest};
use inquest_search::store::segment::{self, Segment};
use inquest_search::{Error, Snapshot};
use tantivy::Directory;
use tantivy::directory::MmapDirectory;
use tantivy::directory::error::OpenReadError;

use super::{TEMPORARY_PREFIX, checksum, write_atomically};

/// The published index, if there is one, without a look at the repository.
pub fn open_snapshot(index_dir: &Path) -> Result<Option<Snapshot>, Error> {
    let mut published = read_manifest(index_dir)?;
    while let Some(bytes) = published {
        let opened = load(index_dir, Manifest::decode(&bytes, index_dir)?, None);
        // A refresh may have replaced the manifest and deleted its segments in the meantime.
        published = if opened.is_err() { read_manifest(index_dir)? } else { None };
        if published.as_ref().is_none_or(|now| *now == bytes) {
            return opened.map(Some);
        }
    }
    Ok(None)
}

/// Opens a manifest's segments, sharing those that an earlier snapshot has open.
pub fn load(index_dir: &Path, manifest: Manifest, earlier: Option<&Snapshot>) -> Result<Snapshot, Error> {
    Snapshot::load(manifest, earlier, |id| open_segment(index_dir, id))
}

/// Maps a segment and checks all of it.
fn open_segment(index_dir: &Path, id: u64) -> Result<Segment, Error> {
    let name = segment::file_name(id);
    let directory = MmapDirectory::open(index_dir).map_err(Error::damaged)?;
    let file = match directory.open_read(Path::new(&name)) {
        Ok(file) => file,
        Err(OpenReadError::IoError { io_error, filepath }) => {
            return Err(Error::io("read", &filepath)(io_error.kind().into()));
        }
        Err(_) => return Err(Error::Damaged(format!("{name} is missing"))),
    };
    if !checksum::matches(&index_dir.join(&name), &file.read_bytes().map_err(Error::damaged)?, id) {
        return Err(Error::Damaged(format!("{name} does not match its checksum")));
    }
    Segment::open(id, &file)
}

/// The published manifest's bytes, if there is one.
pub fn read_manifest(index_dir: &Path) -> Result<Option<Vec<u8>>, Error> {
    let path = index_dir.join(FILE_NAME);
    match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(Error::io("read", &path)),
    }
}

/// A manifest's own file, and those of its segments.
pub fn paths(manifest: &Manifest, index_dir: &Path) -> Vec<PathBuf> {
    let segments = manifest.segments.iter().map(|info| index_dir.join(segment::file_name(info.id)));
    segments.chain([index_dir.join(FILE_NAME)]).collect()
}

/// Makes this the index that readers open. The caller holds the lock.
pub fn publish(manifest: &Manifest, index_dir: &Path) -> Result<(), Error> {
    write_atomically(&index_dir.join(FILE_NAME), &manifest.encode()?)
}

/// Deletes replaced segments and what a killed refresh left behind. The caller holds the lock.
/// Readers keep their mappings, and what cannot be deleted now is tried again next time.
pub fn sweep(manifest: &Manifest, index_dir: &Path) {
    let live: Vec<String> = manifest.segments.iter().map(|info| segment::file_name(info.id)).collect();
    for entry in fs::read_dir(index_dir).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        // A note goes with its segment.
        let name = name.replace(&format!(".{}", checksum::EXTENSION), segment::EXTENSION);
        if name.starts_with(TEMPORARY_PREFIX) || (name.ends_with(segment::EXTENSION) && !live.contains(&name))
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}
