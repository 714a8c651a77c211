//! Reads versions of files as text, and keeps the latest ones at hand.

use std::collections::HashMap;
use std::rc::Rc;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::text;

const MOST_CACHED_BYTES: usize = 32 << 20;

/// The first 64 bits of a blob's hash, which git accepts as its name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BlobId(#[serde(with = "postcard::fixint::le")] u64);

impl BlobId {
    /// `None` for the zeros that stand for no file.
    pub fn parse(hash: &str) -> Option<BlobId> {
        u64::from_str_radix(hash.get(..16)?, 16).ok().filter(|&id| id != 0).map(BlobId)
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// Where the contents of files come from. `None` is for what the repository lacks.
pub trait Objects {
    fn read(&mut self, id: BlobId) -> io::Result<Option<Vec<u8>>>;
    /// The path is from the top of the work tree.
    fn at_head(&mut self, path: &str) -> io::Result<Option<(BlobId, Vec<u8>)>>;
}

pub struct Blobs {
    objects: Box<dyn Objects>,
    cache: HashMap<BlobId, Rc<String>>,
    cached_bytes: usize,
}

impl Blobs {
    pub fn new(objects: impl Objects + 'static) -> Blobs {
        Blobs { objects: Box::new(objects), cache: HashMap::new(), cached_bytes: 0 }
    }

    /// Fails if the repository lacks the blob, as a partial clone does, or its source has been stopped.
    pub fn get(&mut self, id: BlobId) -> io::Result<Rc<String>> {
        if let Some(text) = self.cache.get(&id) {
            return Ok(text.clone());
        }
        let bytes = self.bytes(id)?;
        Ok(self.keep(id, bytes))
    }

    pub fn bytes(&mut self, id: BlobId) -> io::Result<Vec<u8>> {
        self.objects.read(id)?.ok_or(io::ErrorKind::NotFound.into())
    }

    /// The file that HEAD has at this path, if it has one.
    pub fn at_head(&mut self, path: &str) -> io::Result<Option<BlobId>> {
        let Some((id, bytes)) = self.objects.at_head(path)? else { return Ok(None) };
        self.keep(id, bytes);
        Ok(Some(id))
    }

    fn keep(&mut self, id: BlobId, bytes: Vec<u8>) -> Rc<String> {
        let text = Rc::new(text::decode(bytes));
        self.cached_bytes += text.len();
        if self.cached_bytes > MOST_CACHED_BYTES {
            self.cache.clear();
            self.cached_bytes = text.len();
        }
        self.cache.insert(id, text.clone());
        text
    }
}
