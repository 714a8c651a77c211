//! Walks, decodes, indexes and ranks a repository's files.
//!
//! [`Index::refresh`] brings an index up to date and returns a [`Snapshot`], which answers searches
//! from what it pinned, however the repository or the index changes afterwards.

mod chunk;
mod error;
mod files;
mod imports;
mod index;
mod map_source;
mod parts;
mod published;
mod rank;
mod refresh;
mod snapshot;
mod spans;
mod store;
mod symbols;
mod unsearched;

pub use chunk::Chunk;
pub use error::Error;
pub use files::patterns::PathPatterns;
pub use files::purpose::Purpose;
pub use files::secrets::{Secrets, mask_secrets};
pub use files::tracked::{ListTracked, TrackedFiles};
pub use files::{read_source, text_as_indexed};
pub use index::Index;
pub use rank::{Hit, Query, Signal, tuning};
pub use refresh::{Chunker, OtherFiles, RefreshOptions, Refreshed, describe, with_chunker_stack};
pub use snapshot::{Skipped, Snapshot, Summary};
pub use store::manifest::PackIds;
pub use store::record::check_outline;
pub use unsearched::Unsearched;
