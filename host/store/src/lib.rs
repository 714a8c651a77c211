//! Repositories, conversations, traces, jobs and shared vectors, in SQLite or PostgreSQL.

mod address;
mod connections;
mod error;
mod idle_timeout;
mod jobs;
mod locks;
mod migrations;
mod mutex;
mod packing;
mod pruning;
mod queue;
mod repositories;
mod statement;
mod store;
mod traces;
mod unsaved;
mod vectors;

pub use address::Address;
pub use error::Error;
pub use jobs::{Job, JobKind, JobProgress, JobState, LastRefresh, Order};
pub use locks::{FileLock, Lock};
pub use queue::Claim;
pub use repositories::Repository;
pub use store::Store;
pub use traces::{Conversation, ConversationFilter};
pub use vectors::SharedVectors;
