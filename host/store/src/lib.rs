//! Repositories, conversations, traces, jobs and shared vectors, in SQLite or PostgreSQL.

mod address;
mod connections;
mod error;
mod jobs;
mod locks;
mod migrations;
mod queue;
mod repositories;
mod silence;
mod statement;
mod traces;
mod vectors;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use address::Address;
pub use error::Error;
pub use jobs::{Job, JobKind, JobProgress, JobState, Order};
pub use locks::{FileLock, Lock};
pub use queue::Claim;
pub use repositories::Repository;
pub use traces::Conversation;
pub use vectors::SharedVectors;

use crate::connections::Connections;

/// Cheap to clone.
#[derive(Clone)]
pub struct Store {
    connections: Arc<Connections>,
    unsaved: Arc<traces::Unsaved>,
}

impl Store {
    /// Opens the database, creating or upgrading its tables as needed.
    ///
    /// A PostgreSQL that is down is no error here: each call fails at once until it is back.
    pub async fn open(address: Address) -> Result<Self, Error> {
        let store = Self { connections: Arc::new(Connections::to(address)), unsaved: Arc::default() };
        match store.check().await {
            Ok(()) | Err(Error::Down { .. }) => Ok(store),
            Err(error) => Err(error),
        }
    }

    pub fn address(&self) -> &Address {
        &self.connections.address
    }

    /// Whether the database can be used now.
    pub async fn check(&self) -> Result<(), Error> {
        self.atomically(Vec::new()).await.map(drop)
    }
}

fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
