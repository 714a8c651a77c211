//! Reads and ranks what the index of a repository holds, on the host and in a Spin bundle alike.
//!
//! A [`Snapshot`] answers searches from what it pinned, however the repository or the index changes afterwards.
//! `host/index` finds the files and writes the index.

mod chunk;
mod error;
pub mod files;
mod imports;
mod map_source;
mod parts;
mod rank;
mod snapshot;
mod spans;
pub mod store;
mod symbols;
mod unsearched;

pub use chunk::Chunk;
pub use error::Error;
pub use files::patterns::PathPatterns;
pub use files::purpose::Purpose;
pub use files::secrets::{Secrets, mask_secrets};
pub use files::text_as_indexed;
pub use rank::{Hit, Query, Signal, tuning};
pub use snapshot::{Skipped, Snapshot, Summary};
pub use unsearched::Unsearched;
