//! The repositories of one request, read as one.

mod history;
mod names;
mod read;
mod search;
mod survey;

pub use history::provenance;
pub(crate) use names::unknown_names;
pub(crate) use read::chunk_at;
pub use search::{Corpus, Found};
pub(crate) use survey::{outline, survey};
