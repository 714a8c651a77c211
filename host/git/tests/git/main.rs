//! Tests against real git, on repositories that each test builds.

mod cancelling;
mod clones;
mod limits;
mod repo;
mod settings;
mod urls;
