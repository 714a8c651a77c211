//! The list of a repository's files and of where their chunks are stored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::segment::{self, SegmentInfo};
use super::{FORMAT, FORMAT_WITHOUT_FACTS, TEMPORARY_PREFIX, checksum, write_atomically};
use crate::files::found::Stamp;
use crate::files::skip::Skip;
use crate::{Error, Purpose, Secrets};

/// In every format the file starts with a checksum of the rest, and then the format's number.
const FILE_NAME: &str = "manifest";

/// For each language that has a pack of its own, something that changes whenever the pack does.
pub type PackIds = BTreeMap<String, String>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub chunker_id: String,
    pub secrets: Secrets,
    pub segments: Vec<SegmentInfo>,
    /// Both sorted by path.
    pub files: Vec<IndexedFile>,
    pub skipped: Vec<SkippedFile>,
    /// Stored after the rest, which is the same in every released format.
    #[serde(skip)]
    pub pack_ids: PackIds,
    #[serde(skip)]
    pub lacks_facts: bool,
}

/// What a file was like when it was read.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Version {
    pub stamp: Option<Stamp>,
    pub hash: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct IndexedFile {
    pub path: String,
    pub version: Version,
    pub language: String,
    pub purpose: Purpose,
    pub lines: u32,
    /// How many terms its text has, repeats included.
    pub length: u32,
    /// Its chunks are `chunks` consecutive documents of the segment with this id.
    pub segment: u64,
    pub first_document: u32,
    pub chunks: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SkippedFile {
    pub path: String,
    /// Absent if the reason did not come from its content.
    pub version: Option<Version>,
    pub reason: Skip,
}

impl Manifest {
    /// The published manifest's bytes, if there is one.
    pub fn read(index_dir: &Path) -> Result<Option<Vec<u8>>, Error> {
        let path = index_dir.join(FILE_NAME);
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(Error::io("read", &path)),
        }
    }

    pub fn decode(bytes: &[u8], index_dir: &Path) -> Result<Manifest, Error> {
        let (format, body) = bytes
            .split_first_chunk()
            .filter(|(checksum, rest)| u64::from_le_bytes(**checksum) == xxh3_64(rest))
            .and_then(|(_, rest)| rest.split_first_chunk())
            .ok_or_else(|| Error::damaged("the manifest does not match its checksum"))?;
        match u32::from_le_bytes(*format) {
            FORMAT => {
                let (manifest, pack_ids) = postcard::from_bytes(body).map_err(Error::damaged)?;
                Ok(Manifest { pack_ids, ..manifest })
            }
            FORMAT_WITHOUT_FACTS => {
                Ok(Manifest { lacks_facts: true, ..postcard::from_bytes(body).map_err(Error::damaged)? })
            }
            found if found < FORMAT => Err(Error::OlderFormat { found }),
            found => Err(Error::NewerFormat { index_dir: index_dir.to_owned(), found, supported: FORMAT }),
        }
    }

    pub fn has_unreadable_file(&self) -> bool {
        self.skipped.iter().any(|file| matches!(file.reason, Skip::Unreadable(_)))
    }

    /// Its own file, and those of its segments.
    pub fn paths(&self, index_dir: &Path) -> Vec<PathBuf> {
        let segments = self.segments.iter().map(|info| index_dir.join(segment::file_name(info.id)));
        segments.chain([index_dir.join(FILE_NAME)]).collect()
    }

    /// Makes this the index that readers open. The caller holds the lock.
    pub fn publish(&self, index_dir: &Path) -> Result<(), Error> {
        let header = [[0; 8].as_slice(), &FORMAT.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&(self, &self.pack_ids), header).map_err(Error::damaged)?;
        let checksum = xxh3_64(&bytes[8..]);
        bytes[..8].copy_from_slice(&checksum.to_le_bytes());
        write_atomically(&index_dir.join(FILE_NAME), &bytes)
    }

    /// Deletes replaced segments and what a killed refresh left behind. The caller holds the lock.
    /// Readers keep their mappings, and what cannot be deleted now is tried again next time.
    pub fn sweep(&self, index_dir: &Path) {
        let live: Vec<String> = self.segments.iter().map(|info| segment::file_name(info.id)).collect();
        for entry in fs::read_dir(index_dir).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            // A note goes with its segment.
            let name = name.replace(&format!(".{}", checksum::EXTENSION), segment::EXTENSION);
            if name.starts_with(TEMPORARY_PREFIX)
                || (name.ends_with(segment::EXTENSION) && !live.contains(&name))
            {
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}
