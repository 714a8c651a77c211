//! Reviews a change.

mod operation;
mod sections;

pub use inquest_engine::review::Review;
pub use operation::ReviewChange;
pub use sections::{Entry, Place, Section, headline, sections};
