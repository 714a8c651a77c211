//! Says what is wrong with a preset, and on which line.

use toml::Spanned;

use crate::spelling::line_of;

/// Why a preset cannot work.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct Refusal {
    pub line: usize,
    pub reason: String,
}

/// The preset's text, for pointing at its lines.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a str);

impl Source<'_> {
    pub fn refuse<T, U>(self, at: &Spanned<U>, reason: impl Into<String>) -> Result<T, Refusal> {
        Err(Refusal { line: line_of(self.0, &at.span()), reason: reason.into() })
    }
}
