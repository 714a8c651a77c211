//! What can go wrong when a history is read.

pub const OUT_OF_TIME: &str = "Time ran out while reading the history, so older commits may be missing.";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this repository has no tag, branch or commit `{0}`. Check the name, or fetch it.")]
    NoSuchRevision(String),
    #[error("`{0}` is no date. Write it like 2024-01-31.")]
    NoSuchDate(String),
    #[error(
        "this clone lacks the commit that `{0}` starts from. If it is shallow, run `git fetch --unshallow`."
    )]
    NoSharedCommit(String),
    #[error("that is no unified diff. Give the output of `git diff` or of `diff -u`.")]
    NoDiff,
    #[error("the change has more than {files} files or {megabytes} MB. Review it in parts.")]
    ChangeTooLarge { files: usize, megabytes: usize },
    #[error("the history was not read to its end. Try again.")]
    Cancelled,
    #[error("reading the history took too long. Try again; what was read so far is kept.")]
    OutOfTime,
    /// The source failed, or does not hold what was asked for.
    #[error("{message}")]
    Unreadable { message: String, gap: String },
}

impl Error {
    pub fn unreadable(message: String) -> Error {
        Error::Unreadable { gap: format!("The history could not be read: {message}"), message }
    }
}

/// What a user is told when the history could not be read.
pub fn as_gap(error: Error) -> String {
    match error {
        Error::Cancelled => "The request was cancelled, so the history was not read.".to_owned(),
        Error::OutOfTime => OUT_OF_TIME.to_owned(),
        Error::Unreadable { gap, .. } => gap,
        Error::NoSuchRevision(_) | Error::NoSuchDate(_) => format!("Nothing was read, since {error}"),
        other => format!("The history could not be read: {other}"),
    }
}
