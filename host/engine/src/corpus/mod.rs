//! The repositories of one request, read as one.

mod grep;
mod history;
mod map;
mod names;
mod read;
mod search;
mod survey;
mod unsearched;

pub use grep::grep;
pub use history::provenance;
pub(crate) use history::{authorship, change_list, patch, story};
pub use map::{MapPage, Maps};
pub(crate) use map::{listings, parts};
pub(crate) use names::unknown_names;
pub(crate) use read::{chunk_at, spans};
pub use search::{Corpus, Found};
pub(crate) use survey::{outline, survey};
