//! Finds a preset by name or path, and loads all that it needs before a question starts.

mod library;
pub(crate) mod source;

pub use library::{Presets, ReadyPreset};
pub use source::PresetSource;
