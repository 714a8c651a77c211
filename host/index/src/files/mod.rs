//! Turns a folder into the text files that are worth indexing.

mod decode;
pub mod found;
mod git_folder;
pub mod language;
mod notebook;
mod origin;
mod paths;
pub mod patterns;
pub mod purpose;
pub mod secrets;
pub mod skip;
mod source;
pub mod stamps;
mod text;
pub mod tracked;
pub mod walk;

pub use paths::{file_name, folded, folder, module_stem, stands_for_folder, stem_and_extension};
pub use source::{read, read_source, source_file, text_as_indexed};
pub use text::runs;
