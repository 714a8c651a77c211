//! Turns the bytes of one file into the text to index.

use inquest_contract::chunking::SourceFile;

use super::secrets::{self, Secrets};
use super::skip::{self, Skip};
use super::{decode, language, notebook};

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
