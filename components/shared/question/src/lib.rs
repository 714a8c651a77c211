//! Reads a question: its kind, its subject, and the symbols and paths in it.
//!
//! Ranking, history, the agents and confidence all learn what a question says from a [`Reading`].
//! It depends on the question's text alone, so each of them gets the same one.
//!
//! ```
//! use inquest_question::{Kind, Reading};
//!
//! let reading = Reading::new("What breaks if I rename `Cart.total`?");
//! assert_eq!(reading.kind(), Kind::Impact);
//! assert_eq!(reading.symbols(), ["Cart.total"]);
//! ```

pub mod cues;
mod file_kinds;
mod follow_up;
mod impact;
mod kinds;
mod languages;
mod learned;
mod past;
mod places;
mod precedent;
mod reading;
mod report;
mod search_terms;
mod subject;
mod typos;
mod vocabulary;

pub use file_kinds::FileKind;
pub use impact::impact_subject;
pub use kinds::Kind;
pub use past::{LATEST_RELEASE, Lines, Past, UNDER_REVIEW};
pub use places::{FileNames, Place};
pub use reading::Reading;
pub use report::Part;
pub use search_terms::{Concept, SearchTerms};
