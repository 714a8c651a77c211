//! The repositories that this process knows and has open.
//!
//! [`Repositories`] turns what a caller names into an [`OpenRepository`]. Behind it, each repository has one
//! `Handle`, which owns its index, history, vectors, freshness and locks, whichever front end asks.

mod chunkers;
mod clones;
mod collection;
mod embedding;
mod files;
mod freshness;
mod handle;
mod handles;
mod leases;
mod moved;
mod open;
mod opening;
pub(crate) mod register;
mod revisions;
mod status;
pub(crate) mod target;
mod vector_queue;
mod vectors;

pub(crate) use chunkers::ChunkerSource;
pub use collection::{RefreshLoad, Repositories};
pub(crate) use embedding::Threads;
pub use leases::Leases;
pub use open::OpenRepository;
pub(crate) use register::Register;
pub use revisions::at_revision;
pub(crate) use revisions::{history_at, snapshot_at};
pub use status::Status;
