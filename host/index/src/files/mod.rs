//! Turns a folder into the text files that are worth indexing.

mod decode;
pub mod language;
mod notebook;
pub mod patterns;
pub mod purpose;
pub mod secrets;
pub mod skip;
pub mod tracked;
pub mod walk;

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use inquest_contract::chunking::SourceFile;
use secrets::Secrets;
use skip::Skip;

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Everything before the last part of a path.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's name without its extension, and the extension.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

/// The name by which code knows a file: its own, or its folder's for `__init__.py` and the like.
pub fn module_stem(path: &str) -> &str {
    match stem_and_extension(path).0 {
        stem if stands_for_folder(stem) => file_name(folder(path)),
        stem => stem,
    }
}

/// A name's letters and digits in lowercase, which is what its spellings have in common.
pub fn folded(name: &str) -> String {
    let mut letters = name.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}

pub fn stands_for_folder(stem: &str) -> bool {
    matches!(stem, "__init__" | "index" | "mod" | "init")
}

/// Whether a word is in a list of words with single spaces between them.
fn listed(list: &str, word: &str) -> bool {
    // The first test is much the faster, and nearly always settles it.
    list.contains(word) && list.as_bytes().split(|byte| *byte == b' ').any(|known| known == word.as_bytes())
}

/// The longest runs of the bytes that `belongs` accepts. It must treat all bytes beyond ASCII alike.
pub fn runs(
    text: &str,
    within: Range<usize>,
    belongs: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let bytes = &text.as_bytes()[..within.end];
    let mut at = within.start;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| belongs(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..at)
    })
}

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
        if secrets::is_private_key(&text) {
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
