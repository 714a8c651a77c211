//! Builds the index of a history from git, and stores it.

mod batch;
mod catch_up;
mod store;

pub use catch_up::log_of;
pub use store::Store;
