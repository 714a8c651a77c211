//! Says how the files of two commits differ.

mod changed_file;
mod difference;
mod hunks;

pub use changed_file::ChangedFile;
pub use difference::{Difference, MOST_FILES, ensure_within_limits, is_same, too_large};
pub use hunks::{Hunk, hunks};
