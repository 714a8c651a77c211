//! Tests against real git, on repositories that each test builds.

mod clones;
mod limits;
mod lines;
mod links;
mod repo;
mod repositories;
mod settings;
mod urls;
