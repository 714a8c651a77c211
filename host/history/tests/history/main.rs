//! Tests against real git, on repositories that each test builds.

#[path = "../../../git/tests/git/repo.rs"]
mod git_repo;
mod lines;
mod links;
mod repo;
mod repositories;
mod settings;
