//! Binds the capabilities that an agent imports to its stage's gate.

use inquest_pipeline::types::{LogLevel, ModelError, TokenBudget};

use crate::bindings::exports::inquest::plugin::log;
use crate::bindings::{Exported, Mirror};
use crate::stage::Stage;

/// What a function returns once its stage has been stopped. A trap would fail the whole request.
trait Refused {
    fn refused(reason: String) -> Self;
}

impl<T> Refused for Result<T, String> {
    fn refused(reason: String) -> Self {
        Err(reason)
    }
}

impl<T> Refused for Result<T, ModelError> {
    fn refused(reason: String) -> Self {
        Err(ModelError::Unavailable(reason))
    }
}

impl Refused for String {
    fn refused(_: String) -> Self {
        Self::new()
    }
}

impl<T> Refused for Vec<T> {
    fn refused(_: String) -> Self {
        Self::new()
    }
}

impl Refused for TokenBudget {
    fn refused(_: String) -> Self {
        Self { input: 0, output: 0 }
    }
}

impl log::Guest for Exported {
    fn write(level: LogLevel, message: String) {
        Stage::with(|stage| {
            if stage.check_running().is_ok() {
                stage.log_printed();
                stage.gate.broker.log(level, &message);
            }
        });
    }
}

// Every other function of a capability calls the gate.
include!(concat!(env!("OUT_DIR"), "/capabilities.rs"));
