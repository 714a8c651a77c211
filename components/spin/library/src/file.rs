//! Reads a file of the bundle by pages, since each read costs a call to Spin.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::{fmt, io};

use anyhow::{Context, Result, anyhow};
use inquest_commits::archive::RandomAccess;
use inquest_pipeline::edge::BUNDLE_FOLDER;
use tantivy::HasLen;
use tantivy::directory::{FileHandle, OwnedBytes};
use wasi::filesystem::preopens::get_directories;
use wasi::filesystem::types::{Descriptor, DescriptorFlags, OpenFlags, PathFlags};

const PAGE_BYTES: usize = 16 << 10;
const MOST_PAGES_KEPT: usize = 512;

pub struct File {
    descriptor: Descriptor,
    size: usize,
    pages: Mutex<HashMap<usize, OwnedBytes>>,
}

impl File {
    pub fn open(path: &str) -> Result<File> {
        // Spin copies a component's files under one mount, the root. With `--direct-mounts` each folder has its own.
        let within = |(folder, name): (Descriptor, String)| match name.trim_matches('/') {
            "" => Some((folder, format!("{BUNDLE_FOLDER}/{path}"))),
            BUNDLE_FOLDER => Some((folder, path.to_owned())),
            _ => None,
        };
        let (folder, place) = get_directories().into_iter().find_map(within).with_context(|| {
            format!(
                "this edge cannot see its bundle; give its component `files = [{{ source = \"{BUNDLE_FOLDER}\", \
                 destination = \"/{BUNDLE_FOLDER}\" }}]` in spin.toml"
            )
        })?;
        let unreadable = |code| anyhow!("the bundle's {path} cannot be read ({code}); build the edge again");
        let descriptor = folder
            .open_at(PathFlags::empty(), &place, OpenFlags::empty(), DescriptorFlags::READ)
            .map_err(unreadable)?;
        let size = descriptor.stat().map_err(unreadable)?.size.try_into()?;
        Ok(File { descriptor, size, pages: Mutex::default() })
    }

    pub fn whole(&self) -> io::Result<Vec<u8>> {
        self.read_directly(0..self.size)
    }

    fn read_directly(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < range.len() {
            let read =
                self.descriptor.read((range.len() - bytes.len()) as u64, (range.start + bytes.len()) as u64);
            match read.map_err(io::Error::other)? {
                (part, _) if part.is_empty() => return Err(io::ErrorKind::UnexpectedEof.into()),
                (part, _) if bytes.is_empty() => bytes = part,
                (part, _) => bytes.extend(part),
            }
        }
        Ok(bytes)
    }

    /// The part of a range that is on one page.
    fn on_page(&self, number: usize, range: &Range<usize>) -> io::Result<OwnedBytes> {
        let mut pages = self.pages.lock().unwrap_or_else(PoisonError::into_inner);
        let start = number * PAGE_BYTES;
        let end = self.size.min(start.saturating_add(PAGE_BYTES));
        if !pages.contains_key(&number) {
            if pages.len() >= MOST_PAGES_KEPT {
                pages.clear();
            }
            pages.insert(number, OwnedBytes::new(self.read_directly(start..end)?));
        }
        Ok(pages[&number].slice(range.start.max(start) - start..range.end.min(end) - start))
    }

    fn check(&self, range: &Range<usize>) -> io::Result<()> {
        if range.start > range.end || range.end > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(())
    }
}

impl FileHandle for File {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        self.check(&range)?;
        if range.is_empty() {
            return Ok(OwnedBytes::empty());
        }
        let (first, last) = (range.start / PAGE_BYTES, (range.end - 1) / PAGE_BYTES);
        match last - first {
            0 => self.on_page(first, &range),
            1 => {
                Ok(OwnedBytes::new([&*self.on_page(first, &range)?, &*self.on_page(last, &range)?].concat()))
            }
            _ => self.read_directly(range).map(OwnedBytes::new),
        }
    }
}

impl RandomAccess for File {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, range: Range<usize>) -> io::Result<Vec<u8>> {
        self.check(&range)?;
        if range.len() > PAGE_BYTES {
            self.read_directly(range)
        } else {
            Ok(self.read_bytes(range)?.to_vec())
        }
    }
}

impl HasLen for File {
    fn len(&self) -> usize {
        self.size
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "File of {} bytes", self.size)
    }
}
