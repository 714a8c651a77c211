//! Answers look-ups and requests from the snapshots and histories of some repositories.
//!
//! The host and a Spin bundle both run this code, which is why their replies are equal. Each says through
//! [`Readable`] where its repositories are kept. Every call blocks.

pub mod bundle;
mod corpus;
mod excerpt;
pub mod explore;
mod fault;
mod grep;
pub mod history;
mod lookups;
mod map;
mod names;
mod origin;
mod question;
mod read;
mod repository;
pub mod requests;
mod survey;
pub mod tools;
mod unsearched;

pub use corpus::{Corpus, Found};
pub use excerpt::Excerpts;
pub use fault::{Fault, FaultKind, history_fault};
pub use inquest_commits::Clock;
pub use lookups::{answer_lookup, bounded, with_content};
pub use names::unknown_names;
pub use origin::Origin;
pub use question::{SurveyedQuestion, check_question};
pub use repository::{CommitFiles, Lines, Readable};
