//! Decides which files are worth indexing, and turns their bytes into text.

mod decode;
pub mod language;
mod notebook;
mod origin;
mod paths;
pub mod patterns;
pub mod purpose;
pub mod secrets;
pub mod skip;
mod source;
mod text;

pub use paths::{file_name, folded, folder, module_stem, stands_for_folder, stem_and_extension};
pub use source::{source_file, text_as_indexed};
pub use text::runs;
