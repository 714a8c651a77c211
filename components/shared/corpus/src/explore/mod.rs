//! What there is to see of a repository with no question: its files, its parts, its activity and its diffs.

mod activity;
mod diff;
mod parts;
mod starters;
mod tree;

pub use activity::{Activity, activity};
pub use diff::{Diff, diff};
pub use parts::{Structure, structure};
pub use starters::{Starter, starters};
pub use tree::{Folder, files_matching, folder};
