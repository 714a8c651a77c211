//! Embeds texts and finds the ones nearest to a question.
//!
//! The crate deals in `u64` content keys and knows nothing of the text index. Every call blocks, so async
//! code makes it from a blocking thread.

mod cosine;
mod error;
mod fill;
mod model;
mod sharing;
mod store;

pub use error::Error;
pub use fill::{DEFAULT_GRAPH_THRESHOLD, FillOptions, Filled, Progress, fill};
pub use model::{Embedder, Hub, ModelSource, Prefixes};
pub use sharing::{Keyed, Shared};
pub use store::{Store, recall, seed};
