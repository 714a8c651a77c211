//! Keeps the files of a tantivy index in one file, which costs one sync and one mapping.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{FileHandle, FileSlice, RamDirectory, WatchCallback, WatchHandle, WritePtr};
use tantivy::{Directory, HasLen};

use crate::Error;

type Contents = BTreeMap<PathBuf, Range<usize>>;

/// The named files one after another, then a table of them, then where the table starts.
pub fn pack(directory: &RamDirectory, names: impl IntoIterator<Item = PathBuf>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(directory.total_mem_usage() + 1024);
    let mut contents = Contents::new();
    for name in names {
        let file =
            directory.open_read(&name).map_err(Error::damaged)?.read_bytes().map_err(Error::damaged)?;
        contents.insert(name, bytes.len()..bytes.len() + file.len());
        bytes.extend_from_slice(&file);
    }
    let table = bytes.len() as u64;
    let mut bytes = postcard::to_extend(&contents, bytes).map_err(Error::damaged)?;
    bytes.extend(table.to_le_bytes());
    Ok(bytes)
}

/// A packed index, for reading only.
#[derive(Clone, Debug)]
pub struct Pack(Arc<BTreeMap<PathBuf, FileSlice>>);

impl Pack {
    /// Only the table is read.
    pub fn open(whole: &FileSlice) -> Option<Pack> {
        let end = whole.len().checked_sub(size_of::<u64>())?;
        let table = u64::from_le_bytes(*whole.slice_from(end).read_bytes().ok()?.first_chunk()?);
        let table = usize::try_from(table).ok().filter(|table| *table <= end)?;
        let contents: Contents = postcard::from_bytes(&whole.read_bytes_slice(table..end).ok()?).ok()?;
        let file = |(name, range): (_, Range<usize>)| {
            (range.start <= range.end && range.end <= table).then(|| (name, whole.slice(range)))
        };
        Some(Pack(Arc::new(contents.into_iter().map(file).collect::<Option<_>>()?)))
    }

    pub fn file(&self, path: &Path) -> Result<&FileSlice, OpenReadError> {
        self.0.get(path).ok_or_else(|| OpenReadError::FileDoesNotExist(path.to_owned()))
    }
}

impl Directory for Pack {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(Arc::new(self.file(path)?.clone()))
    }

    fn open_read(&self, path: &Path) -> Result<FileSlice, OpenReadError> {
        self.file(path).cloned()
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.0.contains_key(path))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        let bytes = self.file(path)?.read_bytes();
        Ok(bytes.map_err(|error| OpenReadError::wrap_io_error(error, path.to_owned()))?.to_vec())
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::IoError { io_error: Arc::new(read_only()), filepath: path.to_owned() })
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(read_only(), path.to_owned()))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(read_only())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

fn read_only() -> io::Error {
    io::ErrorKind::ReadOnlyFilesystem.into()
}
