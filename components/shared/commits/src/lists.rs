//! The files in which a repository says things about its own history.

pub const MAILMAP: &str = ".mailmap";
pub const IGNORED_COMMITS: &str = ".git-blame-ignore-revs";
/// The first that exists counts.
pub const CODEOWNERS: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

pub fn all_lists() -> impl Iterator<Item = &'static str> {
    [MAILMAP, IGNORED_COMMITS].into_iter().chain(CODEOWNERS)
}
