//! Reads a file that a person wrote: a preset, the configuration or a question set.

use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Accepts UTF-8, and UTF-16 with a byte-order mark, as Windows tools write it. Line ends become `\n`.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "{} is not UTF-8 text; save it as UTF-8", path.display());
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
