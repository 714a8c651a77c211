//! An error that says what kind of failure it is, so that each front end can answer it in its own way.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    /// The request cannot work as it was put.
    Invalid,
    TooLong,
    /// The caller may not do this.
    Forbidden,
    NotFound,
    /// It clashes with what there is, such as a name that is taken.
    Conflict,
    /// Too much is waiting already.
    Busy,
    /// It may work later or on another host.
    Unavailable,
    /// Anything else.
    Internal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    /// What went wrong and what to do.
    pub message: String,
}

impl FaultKind {
    pub fn http_status(self) -> u16 {
        match self {
            Self::Invalid => 422,
            Self::TooLong => 413,
            Self::Forbidden => 403,
            Self::NotFound => 404,
            Self::Conflict => 409,
            Self::Busy => 429,
            Self::Unavailable => 503,
            Self::Internal => 500,
        }
    }
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(FaultKind::NotFound, message)
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Unavailable, message)
    }

    /// Work was stopped because nobody waits for it any more, or because the process is ending.
    pub fn cancelled() -> Self {
        Self::unavailable("the work was cancelled; try again")
    }

    /// The kind of the fault in an error's chain, if there is one.
    pub fn kind_of(error: &anyhow::Error) -> FaultKind {
        error.downcast_ref::<Self>().map_or(FaultKind::Internal, |fault| fault.kind)
    }
}

/// Tells what a caller asked wrongly of a history from what went wrong in reading it.
pub fn history_fault(error: inquest_commits::Error) -> anyhow::Error {
    use inquest_commits::Error::{ChangeTooLarge, NoDiff, NoSharedCommit, NoSuchRevision};
    match error {
        NoSuchRevision(_) | NoSharedCommit(_) => Fault::not_found(error.to_string()).into(),
        NoDiff => Fault::invalid(error.to_string()).into(),
        ChangeTooLarge { .. } => Fault::new(FaultKind::TooLong, error.to_string()).into(),
        error => error.into(),
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::new(Self::kind_of(&error), format!("{error:#}"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Fault {}
