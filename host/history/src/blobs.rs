//! Reads versions of files from one long-lived `git cat-file`.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::rc::Rc;

use inquest_git::{Deadline, Session};
use serde::{Deserialize, Serialize};

use crate::{Error, text};

/// Larger files are not source code.
pub const LARGEST_FILE: usize = 8 << 20;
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

pub struct Blobs {
    git: Session,
    cache: HashMap<BlobId, Rc<String>>,
    cached_bytes: usize,
}

impl Blobs {
    pub fn open(top: &Path, deadline: &Deadline) -> Result<Blobs, Error> {
        let git = Session::start(top, &["cat-file", "--batch"], deadline)?;
        Ok(Blobs { git, cache: HashMap::new(), cached_bytes: 0 })
    }

    /// Fails if the repository lacks the blob, as a partial clone does, or git has been stopped.
    pub fn get(&mut self, id: BlobId) -> io::Result<Rc<String>> {
        if let Some(text) = self.cache.get(&id) {
            return Ok(text.clone());
        }
        self.request(&format!("{:016x}", id.0))?.map(|(_, text)| text).ok_or(io::ErrorKind::NotFound.into())
    }

    /// The file at `path` in a commit, if it has one.
    pub fn file(&mut self, commit: &str, path: &str) -> io::Result<Option<(BlobId, Rc<String>)>> {
        if path.contains(['\n', '\r', '\0']) {
            return Ok(None);
        }
        self.request(&format!("{commit}:{path}"))
    }

    pub fn bytes(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(read_object(&mut self.git, name)?.map(|(_, bytes)| bytes))
    }

    fn request(&mut self, name: &str) -> io::Result<Option<(BlobId, Rc<String>)>> {
        let Some((id, bytes)) = read_object(&mut self.git, name)? else { return Ok(None) };
        let text = Rc::new(text::decode(bytes));
        self.cached_bytes += text.len();
        if self.cached_bytes > MOST_CACHED_BYTES {
            self.cache.clear();
            self.cached_bytes = text.len();
        }
        self.cache.insert(id, text.clone());
        Ok(Some((id, text)))
    }
}

/// Asks a `git cat-file --batch` for one object. An oversized file counts as empty.
pub fn read_object(git: &mut Session, name: &str) -> io::Result<Option<(BlobId, Vec<u8>)>> {
    git.requests.write_all(format!("{name}\n").as_bytes())?;
    let mut header = String::new();
    if git.replies.read_line(&mut header)? == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let size = header.trim_end().rsplit_once(' ').and_then(|(_, size)| size.parse::<usize>().ok());
    let Some((id, size)) = BlobId::parse(&header).zip(size) else { return Ok(None) };
    let mut bytes = vec![0; if size <= LARGEST_FILE { size } else { 0 }];
    git.replies.read_exact(&mut bytes)?;
    io::copy(&mut git.replies.by_ref().take((size - bytes.len()) as u64 + 1), &mut io::sink())?;
    Ok(Some((id, bytes)))
}
