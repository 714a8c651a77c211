//! Asks the histories of a request's repositories.

mod changes;
mod diff;
mod mentions;
mod people;
mod records;
mod story;

pub use changes::change_list;
pub(crate) use diff::patch;
pub use mentions::Mentions;
pub(crate) use people::authorship;
pub use records::{BUDGET, Records};
pub use story::{provenance, story};
