//! Reads a request's parts, within the limits.

use std::pin::pin;

use futures_util::TryStreamExt;
use inquest_pipeline::request::MOST_BODY_BYTES;
use inquest_spin::Refusal;
use serde::de::DeserializeOwned;
use spin_sdk::http::{IncomingRequest, Method};

pub struct Request {
    incoming: IncomingRequest,
    pub method: Method,
    /// The path and the query, as they were sent.
    pub target: String,
}

impl Request {
    pub fn new(incoming: IncomingRequest) -> Self {
        Self { method: incoming.method(), target: incoming.path_with_query().unwrap_or_default(), incoming }
    }

    pub fn is_preflight(&self) -> bool {
        matches!(self.method, Method::Options)
    }

    pub fn header(&self, name: &str) -> Option<String> {
        let value = self.incoming.headers().get(name).into_iter().next()?;
        Some(String::from_utf8_lossy(&value).into_owned())
    }

    /// The name that the caller reached the edge by.
    pub fn authority(&self) -> String {
        self.header("host").or_else(|| self.incoming.authority()).unwrap_or_default()
    }

    pub async fn json<T: DeserializeOwned>(self) -> Result<T, Refusal> {
        serde_json::from_str(&self.text().await?).map_err(|error| {
            Refusal::invalid(format!("the body is not the JSON that this route takes: {error}"))
        })
    }

    pub async fn text(self) -> Result<String, Refusal> {
        self.text_up_to(MOST_BODY_BYTES).await
    }

    pub async fn text_up_to(self, most_bytes: usize) -> Result<String, Refusal> {
        let mut chunks = pin!(self.incoming.into_body_stream());
        let mut bytes = Vec::new();
        let broken = |_| Refusal::new(400, "the body did not arrive whole; send it again");
        while let Some(chunk) = chunks.try_next().await.map_err(broken)? {
            bytes.extend(chunk);
            if bytes.len() > most_bytes {
                let message = format!("the body is over {} KiB; send a shorter one", most_bytes >> 10);
                return Err(Refusal::new(413, message));
            }
        }
        let text =
            String::from_utf8(bytes).map_err(|_| Refusal::invalid("the body is not UTF-8; send JSON"))?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }
}
