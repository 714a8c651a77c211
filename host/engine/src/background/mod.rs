//! The work that a long-lived process does behind its requests.

mod jobs;
mod trouble;
mod upkeep;
mod vectors;

pub(crate) use jobs::JobRunner;
pub(crate) use upkeep::Upkeep;
pub(crate) use vectors::VectorFiller;
