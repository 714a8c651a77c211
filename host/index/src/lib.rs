//! Walks a repository's files and keeps their index up to date.
//!
//! [`Index::refresh`] returns a [`Snapshot`], which `inquest_search` reads and ranks.

mod export;
mod files;
mod index;
mod published;
mod refresh;
mod store;

pub use export::export;
pub use files::read_source;
pub use files::tracked::{ListTracked, TrackedFiles};
pub use index::Index;
pub use inquest_search::store::manifest::PackIds;
pub use inquest_search::store::record::check_outline;
pub use inquest_search::{
    Chunk, Error, Hit, PathPatterns, Purpose, Query, Secrets, Signal, Skipped, Snapshot, Summary,
    mask_secrets, text_as_indexed, tuning,
};
pub use refresh::{Chunker, OtherFiles, RefreshOptions, Refreshed, describe, with_chunker_stack};
pub use store::folder::open_snapshot;
