//! Reads one file, and turns its bytes into the text to index.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use inquest_contract::chunking::SourceFile;

use super::secrets::{self, Secrets};
use super::skip::{self, Skip};
use super::{decode, language, notebook};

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

/// What the index would hold of a file with these bytes, or why it would skip the file.
pub fn text_as_indexed(path: &str, bytes: &[u8], secrets: Secrets) -> Result<SourceFile, String> {
    let skipped = skip::by_path(path, bytes.len() as u64, secrets);
    skipped.map_or_else(|| source_file(path, bytes, secrets), Err).map_err(|skip| skip.to_string())
}

/// The text to index for a file's bytes, or why there is none.
pub fn source_file(path: &str, bytes: &[u8], secrets: Secrets) -> Result<SourceFile, Skip> {
    let mut text = decode::decode(bytes).ok_or(Skip::Binary)?;
    if text.starts_with("version https://git-lfs.github.com/spec/") {
        return Err(Skip::LfsPointer);
    }
    let mut language = language::detect(path, &text);
    if language == language::NOTEBOOK {
        (text, language) = notebook::script(&text)?;
    }
    if text.trim().is_empty() {
        return Err(Skip::Empty);
    }
    if secrets == Secrets::Hide {
        if secrets::is_private_key(&text) || secrets::is_store_of_secrets(path, &text) {
            return Err(Skip::Secret);
        }
        text = secrets::mask_secrets(&text);
    }
    Ok(SourceFile { path: path.to_owned(), language: language.to_owned(), text })
}

#[test]
fn a_file_that_cannot_be_opened_is_skipped_with_the_reason() {
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(read(empty.path(), "gone.py").unwrap_err().to_string(), "unreadable: entity not found");
}
