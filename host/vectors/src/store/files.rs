//! A store's write-once files, each named after the hash of its content.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::Error;

const DRAFT: &str = "draft";

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Vectors,
    Graph,
}

impl Kind {
    fn extension(self) -> &'static str {
        match self {
            Kind::Vectors => "vectors",
            Kind::Graph => "graph",
        }
    }

    pub fn path(self, dir: &Path, hash: u64) -> PathBuf {
        dir.join(format!("{hash:016x}.{}", self.extension()))
    }
}

/// Whether a store could have written this file, and so may delete it.
pub(super) fn is_data(path: &Path) -> bool {
    let ours = [Kind::Vectors.extension(), Kind::Graph.extension(), DRAFT];
    path.extension().is_some_and(|extension| ours.iter().any(|ours| extension == *ours))
}

pub(super) struct MappedFile {
    pub hash: u64,
    pub bytes: Mmap,
}

impl MappedFile {
    pub fn open(dir: &Path, kind: Kind, hash: u64) -> Result<MappedFile, Error> {
        let path = kind.path(dir, hash);
        let file = File::open(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Error::damaged(dir, format!("{hash:016x}.{} is missing", kind.extension()))
            }
            _ => Error::io("read", &path)(error),
        })?;
        // SAFETY: a published file is never written again. It is only unlinked, which leaves a mapping intact.
        #[allow(unsafe_code)]
        let bytes = unsafe { Mmap::map(&file) }.map_err(Error::io("map", &path))?;
        Ok(MappedFile { hash, bytes })
    }

    pub fn create<'a>(dir: &Path, kind: Kind, parts: impl Iterator<Item = &'a [u8]>) -> Result<Self, Error> {
        let hash = write_atomically(dir, parts, |hash| kind.path(dir, hash))?;
        MappedFile::open(dir, kind, hash)
    }

    pub fn is_intact(&self) -> bool {
        xxh3_64(&self.bytes) == self.hash
    }
}

/// Writes `parts` to the path that `name` gives for their hash, which is returned.
pub(super) fn write_atomically<'a>(
    dir: &Path,
    parts: impl Iterator<Item = &'a [u8]>,
    name: impl Fn(u64) -> PathBuf,
) -> Result<u64, Error> {
    let write = || -> io::Result<u64> {
        let draft = tempfile::Builder::new().suffix(&format!(".{DRAFT}")).tempfile_in(dir)?;
        let mut writer = BufWriter::with_capacity(1 << 18, draft);
        let mut hasher = Xxh3::new();
        for part in parts {
            hasher.update(part);
            writer.write_all(part)?;
        }
        let draft = writer.into_inner()?;
        draft.as_file().sync_data()?;
        draft.persist(name(hasher.digest()))?;
        Ok(hasher.digest())
    };
    write().map_err(Error::io("write in", dir))
}
