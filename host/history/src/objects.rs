//! Reads versions of files from one long-lived `git cat-file`.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use inquest_commits::{BlobId, Objects};
use inquest_git::{Deadline, Error, Session};

/// Larger files are not source code.
pub const LARGEST_FILE: usize = 8 << 20;

pub struct CatFile {
    git: Session,
    head: String,
}

impl CatFile {
    pub fn open(top: &Path, head: &str, deadline: &Deadline) -> Result<CatFile, Error> {
        Ok(CatFile { git: Session::start(top, &["cat-file", "--batch"], deadline)?, head: head.to_owned() })
    }

    /// By any name that git has for it.
    pub fn named(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(read_object(&mut self.git, name)?.map(|(_, bytes)| bytes))
    }
}

impl Objects for CatFile {
    fn read(&mut self, id: BlobId) -> io::Result<Option<Vec<u8>>> {
        self.named(&id.to_string())
    }

    fn at_head(&mut self, path: &str) -> io::Result<Option<(BlobId, Vec<u8>)>> {
        if path.contains(['\n', '\r', '\0']) {
            return Ok(None);
        }
        read_object(&mut self.git, &format!("{}:{path}", self.head))
    }
}

/// Asks a `git cat-file --batch` for one object. An oversized file counts as empty.
fn read_object(git: &mut Session, name: &str) -> io::Result<Option<(BlobId, Vec<u8>)>> {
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
