//! Answers a question: runs its preset's stages, and serves what they look up.

mod discussions;
mod drive;
mod lookups;
mod models;
mod question;
mod transport;

pub use drive::Asking;
pub use lookups::Lookups;
pub use question::Question;
