//! Why a forge could not be read. No message holds a token, or any of the forge's own words.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the forge's rate limit is reached; ask again in {minutes} min")]
    RateLimited { minutes: u64 },
    #[error("the forge refused the token with status {status}; check {variable} and what it may read")]
    Refused { status: u16, variable: &'static str },
    #[error("the forge answered with status {0}; try again later")]
    Status(u16),
    #[error("the forge's reply is not what its API describes; check its URL")]
    Unreadable,
    #[error("the forge could not be reached: {0}")]
    Unreachable(#[from] inquest_models::TransportError),
}
