//! The list of a repository's files and of where their chunks are stored.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::segment::SegmentInfo;
use crate::files::skip::Skip;
use crate::{Error, Purpose, Secrets};

/// Raise this with any change to what is stored, terms and purposes included.
const FORMAT: u32 = 3;
/// The first format that was released. It has no facts, and no packs.
const FORMAT_WITHOUT_FACTS: u32 = 2;
/// In every format the file starts with a checksum of the rest, and then the format's number.
pub const FILE_NAME: &str = "manifest";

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

/// Changes whenever a file's content does, unless both happen within one tick of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(pub u64);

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

    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let header = [[0; 8].as_slice(), &FORMAT.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&(self, &self.pack_ids), header).map_err(Error::damaged)?;
        let checksum = xxh3_64(&bytes[8..]);
        bytes[..8].copy_from_slice(&checksum.to_le_bytes());
        Ok(bytes)
    }
}
