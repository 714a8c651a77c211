//! The errors that a front end answers in a way of their own, such as with an HTTP status.

use std::fmt;

/// Found in an error's chain with `downcast_ref`. Each holds what went wrong and what to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// The request cannot work as it was put.
    Invalid(String),
    NotFound(String),
    /// It clashes with what there is, such as a name that is taken.
    Conflict(String),
    /// Too much is waiting already.
    Busy(String),
    /// It may work later or on another host.
    Unavailable(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Invalid(message)
        | Self::NotFound(message)
        | Self::Conflict(message)
        | Self::Busy(message)
        | Self::Unavailable(message)) = self;
        formatter.write_str(message)
    }
}

impl std::error::Error for Fault {}
