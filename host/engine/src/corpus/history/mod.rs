//! Asks the histories of a request's repositories. Dropping a future that these functions return stops git.

mod changes;
mod diff;
mod discussions;
mod people;
mod story;

pub(crate) use changes::change_list;
pub(crate) use diff::patch;
pub(crate) use people::authorship;
pub use story::provenance;
pub(crate) use story::story;
