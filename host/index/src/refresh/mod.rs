//! Brings an index up to date with its repository, one process at a time.

mod build;
mod compact;
mod lock;
mod options;
mod plan;
mod run;

pub use options::{Chunker, RefreshOptions};
pub(crate) use run::Refresh;
pub use run::Refreshed;
