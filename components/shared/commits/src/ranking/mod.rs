//! Scores commits by how likely each is to be the one that decided, added or removed what a question asks about.
//!
//! Cheap signals make a shortlist, whose patches are then read. All signals are added as log-odds and compared
//! through a softmax, in which "none of these" also takes part.

mod candidates;
mod focus;
mod patch_signals;
mod score;
mod terms;
mod vanished;
mod weights;

pub use candidates::{Candidate, Candidates};
pub use score::has_readable_patch;
pub use score::rank;
