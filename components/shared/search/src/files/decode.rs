//! Decodes a file's bytes into text whose lines are those that an editor shows.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

/// As far as git looks before it calls a file text.
const SNIFFED_BYTES: usize = 8000;
const DETECTED_BYTES: usize = 64 * 1024;

/// The text without a byte-order mark and with `\n` line ends, or `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        None if is_binary(bytes) => return None,
        None => unmarked(bytes),
    };
    // UTF-32 starts with the mark of UTF-16. Decoded as that, it is full of NULs.
    if is_binary(text.as_bytes()) {
        return None;
    }
    Some(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

fn is_binary(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let controls = head.iter().filter(|byte| matches!(byte, 1..=6 | 14..=26 | 28..=31)).count();
    head.contains(&0) || controls > 8 + head.len() / 16
}

/// Decodes a file that has no byte-order mark.
fn unmarked(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    // A stray byte in a UTF-8 file must not turn all the rest of it into mojibake.
    let mut valid_characters = 0;
    let mut invalid_bytes = 0;
    for piece in bytes.utf8_chunks() {
        valid_characters += piece.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid_bytes += piece.invalid().len();
    }
    if valid_characters > 2 * invalid_bytes {
        return String::from_utf8_lossy(bytes);
    }
    legacy_encoding(bytes).decode_without_bom_handling(bytes).0
}

fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some(encoding) = declared_encoding(bytes) {
        return encoding;
    }
    let start = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0).saturating_sub(16);
    let end = bytes.len().min(start + DETECTED_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    let guess = detector.guess(None, Utf8Detection::Deny);
    if guess.is_ascii_compatible() { guess } else { WINDOWS_1252 }
}

/// The `coding: gbk` of Python, Ruby and Emacs, or the `encoding="…"` of XML, which is surer
/// than a guess from a short comment.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let (_, rest) = head.lines().take(2).find_map(|line| line.split_once("coding"))?;
    let label = rest.strip_prefix([':', '='])?.trim_start_matches([' ', '"', '\'']);
    let label = label.split([' ', '"', '\'', ';']).next()?;
    Encoding::for_label(label.as_bytes())
        .filter(|found| found.is_ascii_compatible() && *found != encoding_rs::UTF_8)
}
