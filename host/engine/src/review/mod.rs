//! Reviews a change: what it touches, what it leaves behind, what to test, and whom to ask.

mod callers;
mod change;
mod diff;
mod findings;
mod overlay;
mod precedents;
mod report;
mod run;
mod test_weights;
mod tests_to_run;

pub(crate) use change::Change;
pub use diff::diff;
pub(crate) use findings::findings;
pub use report::{Caller, Changed, Companion, Review, Reviewer, Test, Undone};
pub use run::{Reviewed, review};
