//! Reads one file from the disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use inquest_contract::chunking::SourceFile;
use inquest_search::Secrets;
use inquest_search::files::skip::{self, Skip};
use inquest_search::files::source_file;

/// A file's bytes. The limit is checked again, since the file may have grown after the walk.
pub fn read(root: &Path, path: &str) -> Result<Vec<u8>, Skip> {
    let limit = skip::size_limit(path);
    let bounded = || -> io::Result<Vec<u8>> {
        let file = File::open(root.join(path))?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    match bounded() {
        Ok(bytes) if bytes.len() as u64 > limit => Err(Skip::TooLarge(limit)),
        Ok(bytes) => Ok(bytes),
        Err(error) => Err(Skip::Unreadable(error.kind().to_string())),
    }
}

/// One file as a chunker would be given it, or why it would be skipped.
pub fn read_source(path: &Path) -> Result<SourceFile, String> {
    let name = path.to_string_lossy();
    let source = read(Path::new(""), &name).and_then(|bytes| source_file(&name, &bytes, Secrets::Hide));
    source.map_err(|skip| skip.to_string())
}

#[test]
fn a_file_that_cannot_be_opened_is_skipped_with_the_reason() {
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(read(empty.path(), "gone.py").unwrap_err().to_string(), "unreadable: entity not found");
}
