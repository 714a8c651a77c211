//! Settings, from flags, then the environment, then the user's config file. Never from a repository.

pub(crate) mod graph;
mod load;
mod storage;
mod text_file;
mod variables;

pub(crate) use load::ChunkerTable;
pub use load::{Overrides, Settings};
pub use text_file::read_text;
pub use variables::{parsed, variable};
