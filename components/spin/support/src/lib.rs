//! What the edge and its broker take from Spin: settings, HTTP, clocks and daily limits.

mod allowance;
pub mod clock;
mod settings;
mod source;
mod transport;

pub use allowance::Allowance;
pub use settings::{Models, limit, variable};
pub use source::Source;
pub use transport::Http;

/// Why a request is not served: its status, and what to do.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: u16,
    pub message: String,
    /// In seconds, for a 429.
    pub retry_after: u64,
}

impl Refusal {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), retry_after: 1 }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(422, message)
    }

    /// The edge is set up wrongly, which its operator has to mend.
    pub fn set_up(message: impl Into<String>) -> Self {
        Self::new(500, message)
    }
}

impl From<spin_sdk::key_value::Error> for Refusal {
    fn from(error: spin_sdk::key_value::Error) -> Self {
        Self::new(503, format!("Spin's key-value store failed: {error}"))
    }
}
