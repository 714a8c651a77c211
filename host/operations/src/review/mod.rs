//! Reviews a change.

mod operation;
mod sections;

pub use inquest_engine::review::Review;
pub use operation::ReviewChange;
pub(crate) use operation::what_is_reviewed;
pub use sections::{Entry, Place, Section, headline, sections};
