//! The index of a history, and what follows from its graph of commits.

mod ancestry;
mod entry;
mod log;
mod postings;
mod read_commit;

pub use ancestry::{branch_of, first_containing, main_line_merges, merge_of};
pub use entry::{Author, Change, Entry, term_key};
pub use log::{Log, MOST_COMMITS};
pub use read_commit::ReadCommit;
