//! What a call to a model hands back.

use serde::{Deserialize, Serialize};

/// The result of one call, with everything that it took.
#[derive(Clone, Debug)]
pub struct Completion<T = String> {
    /// With a schema, the text of a JSON object whose values have the schema's types. Every property
    /// is there, except that a reply which was cut off twice lacks the numbers, flags and choices it never reached.
    pub result: Result<T, Error>,
    pub attempts: Vec<Attempt>,
    /// Summed over the attempts in which the model wrote something; estimated where the server gave no count.
    pub input_tokens: u32,
    /// The part of the input that the provider read from its cache.
    pub cached_tokens: u32,
    pub output_tokens: u32,
}

/// One HTTP exchange, for the trace. It holds no key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    /// Absent when there was no response.
    pub status: Option<u16>,
    /// The start of the response's body.
    pub raw_reply: String,
    /// What went wrong and what was done about it. Empty when the reply was used as it came.
    pub note: String,
}

/// Why a call failed. Each message names the cause and holds no key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Error {
    /// A prompt of `fits` tokens, as [`crate::estimate_tokens`] counts them, is expected to fit.
    #[error("{message}")]
    TooLarge { fits: u32, message: String },
    /// The model answered, but declined or could not be understood.
    #[error("{0}")]
    BadReply(String),
    /// The provider refused or could not be reached, after any retries that could help.
    #[error("{0}")]
    Unavailable(String),
}
