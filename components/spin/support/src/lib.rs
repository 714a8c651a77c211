//! What the edge and its broker take from Spin: settings, HTTP and clocks.

pub mod clock;
mod host;
mod settings;
mod transport;

pub use host::Host;
pub use settings::{Models, variable};
pub use transport::Http;

/// Why a request is not served: its status, and what to do.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: u16,
    pub message: String,
}

impl Refusal {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(422, message)
    }

    /// The edge is set up wrongly, which its operator has to mend.
    pub fn set_up(message: impl Into<String>) -> Self {
        Self::new(500, message)
    }
}
