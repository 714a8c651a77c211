//! Brings an index up to date with its repository, one process at a time.

mod build;
mod compact;
mod derive;
mod lock;
mod options;
mod plan;
mod run;

pub use build::{describe, with_chunker_stack};
pub use derive::OtherFiles;
pub(crate) use derive::{derive, seed};
pub use options::{Chunker, RefreshOptions};
pub(crate) use run::Refresh;
pub use run::Refreshed;
