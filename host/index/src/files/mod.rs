//! Finds and reads the files of a folder.

pub mod found;
mod git_folder;
mod reading;
pub mod stamps;
pub mod tracked;
pub mod walk;

pub use inquest_search::files::{purpose, secrets, skip, source_file};
pub use reading::{read, read_source};
